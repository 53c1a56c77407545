import { setTimeout as sleep } from "node:timers/promises";
import type { Change } from "../../model/records";

export type Topic = Change["topics"][number];

const SHORTEST_GAP_MS = 50;

/** Says what kinds of thing have changed. A slow or busy follower gets one merged change, never a backlog. */
export class ChangeFeed {
  readonly #listeners = new Set<(topics: Iterable<Topic>) => void>();
  #closed = false;
  /** Grows with each change, so what was read from the store under one value may be shared until the next. */
  version = 0;

  /** `relay` tells the other replicas. */
  constructor(private readonly relay?: (topics: Topic[]) => void) {}

  publish(topics: Topic[]): void {
    this.deliver(topics);
    this.relay?.(topics);
  }

  /** To this process alone. */
  deliver(topics: Iterable<Topic>): void {
    this.version += 1;
    for (const listener of this.#listeners) listener(topics);
  }

  /** Yields the changes made after this call, until `signal` aborts or the feed closes. */
  follow(signal: AbortSignal): AsyncIterable<Change> {
    const unseen = new Set<Topic>();
    let wake = (): void => undefined;
    const listener = (topics: Iterable<Topic>): void => {
      for (const topic of topics) unseen.add(topic);
      wake();
    };
    const leave = (): void => {
      this.#listeners.delete(listener);
      signal.removeEventListener("abort", leave);
      wake();
    };
    const isOver = (): boolean => this.#closed || signal.aborted;
    if (!isOver()) this.#listeners.add(listener);
    signal.addEventListener("abort", leave);

    return (async function* () {
      try {
        while (!isOver()) {
          if (unseen.size === 0) {
            await new Promise<void>((resolve) => (wake = resolve));
            continue;
          }
          const topics = [...unseen];
          unseen.clear();
          yield { topics };
          await sleep(SHORTEST_GAP_MS);
        }
      } finally {
        leave();
      }
    })();
  }

  close(): void {
    this.#closed = true;
    this.deliver([]);
  }
}
