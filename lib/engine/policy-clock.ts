import { setTimeout as sleep } from "node:timers/promises";
import { enforce } from "../review/enforce";
import { idsToJudge } from "../store/approvals";
import type { Context } from "./context";

const TICK_MS = 1000;

/** Judges again whatever the clock has overtaken: an approval expires, or a freeze starts or ends. Never rejects. */
export async function followClock({ store, cluster, log }: Context, signal: AbortSignal): Promise<void> {
  while (await sleep(TICK_MS, true, { signal, ref: false }).catch(() => false)) {
    try {
      const ids = await idsToJudge(store, { cluster: cluster.name, at: new Date() });
      // In one transaction, so that the writer sees a thawed batch whole, and keeps its order.
      if (ids.length > 0) await store.transaction((transaction) => enforce(transaction, ids));
    } catch (error) {
      log.error({ err: error }, "Policies could not be judged again");
    }
  }
}
