import type { Logger } from "pino";
import { pause } from "../async/pause";
import type { Destination } from "../config/notifications";
import { keepLettersFor } from "../store/notifications";
import type { Store } from "../store/store";
import { deliver } from "./deliver";
import { gather } from "./gather";

const PACE_MS = 2000;
/** News that was held back comes due without any change. */
const IDLE_PACE_MS = 20_000;

interface Parts {
  store: Store;
  log: Logger;
  destinations: Destination[];
  /** Where links lead. */
  origin: string;
}

/** Gives the function that stops it. Each destination has a loop of its own, so one that hangs delays no other. */
export async function startNotifier({ store, log, destinations, origin }: Parts): Promise<() => Promise<void>> {
  if (destinations.length === 0) return () => Promise.resolve();
  const names = destinations.map(({ name }) => name);
  await store.transaction((transaction) => keepLettersFor(transaction, names));

  const stopping = new AbortController();
  const { signal } = stopping;
  async function repeat(step: () => Promise<void>): Promise<void> {
    while (!signal.aborted) {
      await step().catch((error: unknown) => log.error({ err: error }, "Notifications are held up"));
      await pause(PACE_MS, signal);
    }
  }
  let gatherAt = 0;
  async function noteChanges(): Promise<void> {
    for await (const { topics } of store.changes.follow(signal)) if (topics.length > 0) gatherAt = 0;
  }
  const loops = [
    noteChanges(),
    repeat(async () => {
      if (Date.now() < gatherAt) return;
      gatherAt = Date.now() + IDLE_PACE_MS;
      await gather(store, destinations, origin);
    }),
    ...destinations.map((destination) => repeat(() => deliver(store, destination, log, signal))),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}
