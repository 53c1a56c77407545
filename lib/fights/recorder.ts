import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { describeRef } from "../manifest/identity";
import type { Store } from "../store/store";
import { endFights, storeReports } from "./ledger";
import { Memory } from "./memory";
import type { Fights } from "./sighting";

const FLUSH_MS = 1000;

/** Every replica runs one. A fight is over once nobody has kept it up for `quietMs`. */
export function startFights(store: Store, quietMs: number, log: Logger): Fights & { stop: () => Promise<void> } {
  const memory = new Memory({
    hash: (text) => store.vault.hash(text),
    quietMs,
    sharesGate: store.replicas !== undefined,
  });
  const stopping = new AbortController();

  async function run(): Promise<void> {
    while (await sleep(FLUSH_MS, true, { signal: stopping.signal, ref: false }).catch(() => false)) {
      try {
        const now = Date.now();
        await storeReports(store, memory.takeNews(), now, quietMs);
        memory.forgetBefore(now - quietMs);
        await endFights(store, now, quietMs);
      } catch (error) {
        log.error({ err: error }, "Fights could not be stored");
      }
    }
  }
  const running = run();

  return {
    saw(sighting) {
      try {
        memory.add(sighting);
      } catch (error) {
        // Only its name, since a parser's message may quote a Secret.
        const cause = error instanceof Error ? error.name : "unknown";
        log.warn({ object: describeRef(sighting.ref), cause }, "A write could not be checked for a fight");
      }
    },
    stop() {
      stopping.abort();
      return running;
    },
  };
}
