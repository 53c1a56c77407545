import { markedWriters } from "../store/writers";
import type { Context } from "./context";
import type { PlanQueue } from "./queue/plan-queue";

/** Plans again whenever an admin marks a writer, through whichever replica. Never rejects. */
export async function followMarks(
  { store, registry, log }: Context,
  queue: PlanQueue,
  signal: AbortSignal,
): Promise<void> {
  for await (const { topics } of store.changes.follow(signal)) {
    if (!topics.includes("writers")) continue;
    try {
      void queue.queueAll(registry.mark(await markedWriters(store)));
    } catch (err) {
      if (signal.aborted) return;
      log.error({ err }, "The marks of writers could not be read");
      void store.health.recovered().then(() => store.changes.deliver(["writers"]));
    }
  }
}
