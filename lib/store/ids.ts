import { randomUUID } from "node:crypto";

let tick = 0;

/** A URL-safe id that sorts after every earlier one, in any collation. In a transaction, that includes other replicas'. */
export function nextId(): string {
  tick = Math.max(tick + 1, Date.now() * 1000);
  return tick.toString(36).padStart(11, "0") + randomUUID().slice(0, 8);
}

export function lastTick(): number {
  return tick;
}

/** Takes in another process's `lastTick`, whose clock may be ahead. */
export function continueAfter(other: number): void {
  tick = Math.max(tick, other);
}

/** Sorts before every id made from this time on, and after the earlier ones. */
export function firstIdAt(ms: number): string {
  return (Math.max(ms, 0) * 1000).toString(36).padStart(11, "0");
}
