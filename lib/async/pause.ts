import { setTimeout as sleep } from "node:timers/promises";

/** A timer stands still while the machine sleeps, and overflows at 25 days, so the clock is read again this often. */
const LONGEST_WAIT_MS = 10_000;
const PATIENCE_MS = 2000;

/** Waits, and returns early once `signal` is aborted. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

/** Doubles from 100 ms up to `longestMs`, with jitter so that watches do not all return at once. */
export function backOff(failures: number, longestMs: number): number {
  return Math.min(100 * 2 ** failures, longestMs) * (0.75 + Math.random() / 4);
}

/** Calls `ring` once the clock has reached `at`, unless the returned function is called first. */
export function setAlarm(at: number, ring: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  function wait(): void {
    const delay = Math.min(Math.max(at - Date.now(), 0), LONGEST_WAIT_MS);
    timer = setTimeout(() => (Date.now() < at ? wait : ring)(), delay).unref();
  }
  if (at < Infinity) wait();
  return () => clearTimeout(timer);
}

/** Undefined if the work fails or is slow: a probe or a scrape must say so, rather than hang or fail with it. */
export async function promptly<Result>(work: Promise<Result>): Promise<Result | undefined> {
  const over = new AbortController();
  try {
    return await Promise.race([work, sleep(PATIENCE_MS, undefined, { signal: over.signal })]);
  } catch {
    return undefined;
  } finally {
    over.abort();
  }
}
