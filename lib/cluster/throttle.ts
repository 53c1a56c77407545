import { backOff } from "./pause";
import type { Failure } from "./reply";

/** In all, a request waits no longer than this. The API server's own longest Retry-After is 32 seconds. */
export const PATIENCE_MS = 40_000;
const THROTTLED_TRIES = 6;
const READ_TRIES = 3;

export function isOverload({ code }: Failure): boolean {
  return code !== null && (code === 429 || code >= 500);
}

/**
 * How long to wait before a failed request goes again, or null if it does not. A 429 is given before the request is
 * acted on, so even a write may go again. After a 5xx only a read may.
 */
export function delayBeforeRetry(failed: Failure, isRead: boolean, tries: number): number | null {
  if (failed.code === 429) return tries < THROTTLED_TRIES ? Math.max(failed.retryAfterMs ?? 1000, 100) : null;
  if (!isRead || !isOverload(failed) || tries >= READ_TRIES) return null;
  return Math.max(failed.retryAfterMs ?? 0, backOff(tries - 1, Infinity));
}
