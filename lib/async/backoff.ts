const LONGEST_DELAY_MS = 30_000;
/** With many keys waiting, the longest delay grows, so that together they cost about ten tries a second. */
const SPACING_MS = 100;

/** One back-off timer for each key. The delay doubles until the key is forgotten. */
export class Backoff {
  readonly #keys = new Map<string, { delayMs: number; timer?: NodeJS.Timeout }>();

  constructor(private readonly retry: (key: string) => void) {}

  schedule(key: string, shortestMs: number): void {
    const last = this.#keys.get(key);
    clearTimeout(last?.timer);
    const longestMs = Math.max(LONGEST_DELAY_MS, this.#keys.size * SPACING_MS);
    const delayMs = Math.min(Math.max(shortestMs, 2 * (last?.delayMs ?? 0)), longestMs);
    this.#keys.set(key, { delayMs, timer: setTimeout(() => this.hasten(key), delayMs).unref() });
  }

  /** Retries now, if the key is waiting. */
  hasten(key: string): void {
    const waiting = this.#keys.get(key);
    if (!waiting?.timer) return;
    clearTimeout(waiting.timer);
    waiting.timer = undefined;
    this.retry(key);
  }

  forget(key: string): void {
    clearTimeout(this.#keys.get(key)?.timer);
    this.#keys.delete(key);
  }

  keys(): string[] {
    return [...this.#keys.keys()];
  }
}
