import { setTimeout } from "node:timers/promises";

/** Waits, and returns early once `signal` is aborted. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => undefined);
}

/** Doubles from 100 ms up to `longestMs`, with jitter so that watches do not all return at once. */
export function backOff(failures: number, longestMs: number): number {
  return Math.min(100 * 2 ** failures, longestMs) * (0.75 + Math.random() / 4);
}
