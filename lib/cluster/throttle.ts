import { backOff } from "../async/pause";
import type { Failure } from "./reply";

/** In all, a request waits no longer than this. The API server's own longest Retry-After is 32 seconds. */
export const PATIENCE_MS = 40_000;
const THROTTLED_TRIES = 6;
const READ_TRIES = 3;

const EVERY_PATH = "";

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

/**
 * Remembers each Retry-After, so that it binds the next caller too. A short one holds only for its own path, since the
 * API server gives one for as long as a single kind's storage is down. A long one comes from a gateway, and holds for all.
 */
export class Holds {
  private readonly holds = new Map<string, { until: number; cause: Failure }>();

  note(path: string, cause: Failure): void {
    const { retryAfterMs } = cause;
    if (!retryAfterMs) return;
    const key = retryAfterMs > PATIENCE_MS ? EVERY_PATH : withoutQuery(path);
    if (this.left(key) >= retryAfterMs) return;
    const hold = { until: performance.now() + retryAfterMs, cause };
    this.holds.set(key, hold);
    setTimeout(() => this.holds.get(key) === hold && this.holds.delete(key), retryAfterMs + 1000).unref();
  }

  /** How long a request must wait yet, and the answer that said so. */
  on(path: string): { ms: number; cause: Failure } | null {
    if (this.holds.size === 0) return null;
    const own = withoutQuery(path);
    const key = this.left(own) > this.left(EVERY_PATH) ? own : EVERY_PATH;
    const [ms, hold] = [this.left(key), this.holds.get(key)];
    return hold && ms > 0 ? { ms, cause: hold.cause } : null;
  }

  private left(key: string): number {
    return Math.ceil((this.holds.get(key)?.until ?? 0) - performance.now());
  }
}

function withoutQuery(path: string): string {
  return path.replace(/\?.*/, "");
}
