import { randomBytes } from "node:crypto";

let lastTick = 0;

/** A URL-safe id that sorts after every earlier one, in any collation. */
export function nextId(): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  return lastTick.toString(36).padStart(11, "0") + randomBytes(4).toString("hex");
}

/** Sorts before every id made from this time on, and after the earlier ones. */
export function firstIdAt(ms: number): string {
  return (Math.max(ms, 0) * 1000).toString(36).padStart(11, "0");
}
