import type { Logger } from "pino";
import { pause } from "../async/pause";
import type { Cluster, Tracking } from "../cluster/cluster";
import type { Read } from "../cluster/resource";
import { refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import type { ReconciliationEvent } from "../model/states";
import { reconsider } from "../review/enforce";
import { closeHeld, findHeld, forgetIdleLanes, type Held, type Lane } from "../store/gated";
import { findSource } from "../store/sources";
import type { Store } from "../store/store";
import { transition } from "../store/transitions";
import type { Vault } from "../store/vault";
import { outcomeIn, progressOf, wasNeverStored } from "./outcome";
import type { Surroundings } from "./surroundings";

/** The API server gives a write 34 seconds at most, admission included. */
export const IN_FLIGHT_MS = 35_000;
/** A requester that still wants the write opens another reconciliation with its next try. */
export const ABANDONED_MS = 7 * 24 * 60 * 60 * 1000;

const NOT_STORED = "A try was admitted, but the API server did not store it. The approval holds for the next one.";
const UNCONFIRMED = "A try was admitted, but Driftgate cannot tell whether it was stored";
export const OVERTAKEN = `${UNCONFIRMED}, since the object has changed again.`;
const MAYBE_UNDONE = `${UNCONFIRMED} and then undone. The next try needs its own approval.`;

interface Move {
  event: ReconciliationEvent;
  message: string | null;
  /** The object lacks the write, but would look the same had someone undone it. */
  mayBeUndone?: boolean;
}

const TICK_MS = 100;
/** A pass looks at every held write, and admission waits meanwhile. So the more there are, the longer it rests. */
const REST_PER_HELD_MS = 2;
/** A pass is due this often even if nothing has changed, since writes time out. */
const IDLE_MS = 2000;
const SWEEP_MS = 60 * 60 * 1000;

/** The live object that shows how far a held write has come. A generated name is known only once it is admitted. */
function watchedRefOf(held: Held): ObjectRef | null {
  const [{ ref, state }, { name }] = [held, outcomeIn(held)];
  return name === ref.name || state === "applying" ? { ...ref, name } : null;
}

/** Where a held write's reconciliation goes, given the live object. Null if it stays. */
export function moveFor(held: Held, read: Read, vault: Vault, now = Date.now()): Move | null {
  const live = read.kind === "found" ? read.object : null;
  const progress = read.kind === "failed" ? null : progressOf(outcomeIn(held), live, vault);
  const age = now - held.updatedAt;
  if (held.state === "applying") {
    if (progress === "made") return { event: "succeed", message: null };
    if (age <= IN_FLIGHT_MS) return null;
    if (progress === "not-made")
      return { event: "retry", message: NOT_STORED, mayBeUndone: !wasNeverStored(outcomeIn(held), live) };
    return read.kind === "failed"
      ? { event: "fail", message: `${UNCONFIRMED}. ${read.message}` }
      : { event: "overtake", message: OVERTAKEN };
  }
  if (progress === "made" || (progress === "overtaken" && !live)) return { event: "resolve", message: null };
  if (progress === "overtaken") return { event: "supersede", message: null };
  return age > ABANDONED_MS ? { event: "withdraw", message: "Nothing happened to it for a week." } : null;
}

/** Does nothing if the reconciliation has moved since `held` was read. */
export function moveHeld(store: Store, held: Held, { event, message, mayBeUndone }: Move): Promise<void> {
  return store.transaction(async (transaction) => {
    const [now] = await findHeld(transaction, { id: held.id });
    if (now?.updatedAt !== held.updatedAt || now.state !== held.state) return;
    if (event !== "retry" && event !== "fail") return closeHeld(transaction, held.id, event, message);
    // A change of settings leaves a write in flight alone, so it catches up with that one here.
    const gate = await findSource(transaction, held.source);
    if (gate?.type !== "gate" || gate.mode !== "hold") return closeHeld(transaction, held.id, "abandon", null);
    // Only a gate that no write gets past would have been shown the undoing.
    if (mayBeUndone && (gate.requesters || gate.failurePolicy === "Ignore"))
      return closeHeld(transaction, held.id, "overtake", MAYBE_UNDONE);
    await transition(transaction, [held.id], event, message);
    await reconsider(transaction, [held.id]);
  });
}

/**
 * Confirms admitted writes from the old object of a later request, which may come before the watch has told. No write
 * can then be undone, and made again on its approval.
 */
export async function confirmBy(store: Store, source: string, object: KubeObject): Promise<void> {
  const { apiVersion, kind, namespace, name } = refOf(object);
  for (const held of await findHeld(store, { source, kind, state: "applying" })) {
    const ref = watchedRefOf(held);
    if (ref?.name !== name || ref.namespace !== namespace || ref.apiVersion !== apiVersion) continue;
    const move = moveFor(held, { kind: "found", object }, store.vault);
    if (move?.event === "succeed") await moveHeld(store, held, move);
  }
}

/** Confirms a lane's admitted create without waiting for the watch. A controller that generates names sends several in a row. */
export async function confirmCreate(store: Store, lane: Lane, around: Surroundings): Promise<void> {
  const [held] = await findHeld(store, { lane });
  const ref = held?.state === "applying" && watchedRefOf(held);
  const move = ref && moveFor(held, await around.read(ref), store.vault);
  if (move && move.event === "succeed") await moveHeld(store, held, move);
}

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
    if (move && move.event !== "succeed" && ref) move = moveFor(held, await cluster.read(ref), store.vault);
    if (move && !signal.aborted) await moveHeld(store, held, move);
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
