import type { Logger } from "pino";
import type { Cluster, Read, Tracking } from "../cluster/cluster";
import { pause } from "../cluster/pause";
import { findHeld, forgetIdleLanes, type Held } from "../store/gated";
import type { Store } from "../store/store";
import { ABANDONED_MS, moveFor, settle, watchedRefOf } from "./settle";

const TICK_MS = 100;
/** A pass looks at every held write, and admission waits meanwhile. So the more there are, the longer it rests. */
const REST_PER_HELD_MS = 2;
/** A pass is due this often even if nothing has changed, since writes time out. */
const IDLE_MS = 2000;
const SWEEP_MS = 60 * 60 * 1000;

/** Watches the objects of a cluster's held writes, and moves their reconciliations with them. Never rejects,
 * and stores nothing once `signal` has aborted, so nobody need wait for it. */
export async function followHeld(
  { store, cluster, log }: { store: Store; cluster: Cluster; log: Logger },
  signal: AbortSignal,
): Promise<void> {
  const watches = new Map<string, Tracking>();
  let [dueAt, sweepAt] = [0, Date.now() + SWEEP_MS];
  let restMs = 0;
  const wake = (): void => void (dueAt = 0);

  async function check(held: Held, wanted: Set<string>): Promise<void> {
    const ref = watchedRefOf(held);
    let move = moveFor(held, ref ? await watched(ref, wanted) : { kind: "missing" }, store.vault);
    // The watch may be behind the request that opened it, so it is believed only about a write that it confirms.
    if (move && move.to !== "applied" && ref) move = moveFor(held, await cluster.read(ref), store.vault);
    if (move && !signal.aborted) await settle(store, held, move);
  }

  function watched(ref: Held["ref"], wanted: Set<string>): Promise<Read> {
    const key = JSON.stringify(ref);
    const tracking = watches.get(key) ?? cluster.track(ref, wake);
    watches.set(key, tracking);
    wanted.add(key);
    return tracking.current();
  }

  async function pass(): Promise<void> {
    const wanted = new Set<string>();
    const all = await findHeld(store, { cluster: cluster.name });
    if (signal.aborted) return;
    restMs = Math.min(all.length * REST_PER_HELD_MS, IDLE_MS);
    await Promise.all(all.map((held) => check(held, wanted)));
    for (const [key, tracking] of watches) if (!wanted.has(key) && watches.delete(key)) tracking.stop();
    if (Date.now() >= sweepAt) {
      sweepAt = Date.now() + SWEEP_MS;
      await store.batched((transaction) => forgetIdleLanes(transaction, cluster.name, Date.now() - ABANDONED_MS));
    }
  }

  void (async () => {
    for await (const { topics } of store.changes.follow(signal)) if (topics.includes("reconciliations")) wake();
  })();
  for (;;) {
    await pause(Math.max(TICK_MS, restMs), signal);
    if (signal.aborted) break;
    if (Date.now() < dueAt) continue;
    dueAt = Date.now() + IDLE_MS;
    await pass().catch((err: unknown) => {
      if (!signal.aborted) log.error({ err }, "Held writes could not be checked against the cluster");
    });
  }
  for (const tracking of watches.values()) tracking.stop();
}
