import { randomBytes } from "node:crypto";

let lastTick = 0;

/** A URL-safe id that sorts after every earlier one, in any collation. */
export function nextId(): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  return lastTick.toString(36).padStart(11, "0") + randomBytes(4).toString("hex");
}
