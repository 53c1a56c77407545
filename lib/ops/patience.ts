import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 2000;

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
