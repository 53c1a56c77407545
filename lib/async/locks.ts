/** Runs the jobs of one key one after another, in the order given. */
export class KeyedMutex {
  readonly #last = new Map<string, Promise<unknown>>();

  async run<Result>(key: string, job: () => Promise<Result>): Promise<Result> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(job);
    const over = result.catch(() => undefined);
    this.#last.set(key, over);
    await over;
    if (this.#last.get(key) === over) this.#last.delete(key);
    return result;
  }
}

/** Lets a few jobs run at once, in the order given. A free slot costs no promise, which p-queue's several would. */
export class Semaphore {
  readonly #waiting = new Set<() => void>();
  readonly #awaitingRoom: (() => void)[] = [];
  #taken = 0;

  constructor(private readonly count: number) {}

  /** Jobs that run or wait. */
  get size(): number {
    return this.#taken + this.#waiting.size;
  }

  /** Await it, and `release` when the job is over. */
  acquire(): Promise<void> | undefined {
    if (this.#taken === this.count) return new Promise((resolve) => this.#waiting.add(resolve));
    this.#taken += 1;
    return undefined;
  }

  release(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next();
    } else this.#taken -= 1;
    if (this.#waiting.size === 0) for (const resolve of this.#awaitingRoom.splice(0)) resolve();
  }

  /** Resolves once no job waits. Whoever has many jobs awaits it between them, so that a lone job is not last in line. */
  room(): Promise<void> | undefined {
    return this.#waiting.size === 0 ? undefined : new Promise((resolve) => this.#awaitingRoom.push(resolve));
  }
}
