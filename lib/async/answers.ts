const KEPT_MS = 10 * 60_000;

interface Entry<Value> {
  askedAt: number;
  answer: Promise<Value>;
  isOver: boolean;
  /** The last that succeeded. */
  value: Value | undefined;
  expiry: NodeJS.Timeout;
}

/** Lets many callers share one question to a server, where each says how old an answer may be. */
export class Answers<Value> {
  readonly #entries = new Map<string, Entry<Value>>();

  /** Gives an answer, or failure, to a question asked at or after `since`, which is a `performance.now()`. */
  async get(key: string, since: number, ask: (before: Value | undefined) => Promise<Value>): Promise<Value> {
    let known = this.#entries.get(key);
    while (known && known.askedAt < since && !known.isOver) {
      await known.answer.catch(() => undefined);
      known = this.#entries.get(key);
    }
    known?.expiry.refresh();
    if (known && known.askedAt >= since) return known.answer;

    const entry: Entry<Value> = {
      askedAt: performance.now(),
      isOver: false,
      value: known?.value,
      expiry: known?.expiry ?? setTimeout(() => this.#entries.delete(key), KEPT_MS).unref(),
      answer: ask(known?.value)
        .then((value) => (entry.value = value))
        .finally(() => (entry.isOver = true)),
    };
    this.#entries.set(key, entry);
    return entry.answer;
  }

  /** The last answer that was no failure. */
  last(key: string): Value | undefined {
    return this.#entries.get(key)?.value;
  }
}

/** Stops waiting when the signal aborts. The work goes on, since others may share it. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((succeed, fail) => {
    const abort = (): void => fail(signal?.reason as Error);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void work.then(succeed, fail).finally(() => signal?.removeEventListener("abort", abort));
  });
}
