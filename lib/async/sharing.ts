/**
 * Lets callers share a task without getting a result that is older than their call: all who ask while it runs
 * wait for one further run. The task must not reject.
 */
export function sharedRun(task: () => Promise<void>): () => Promise<void> {
  let last: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= last =
      last.then(() => {
        next = undefined;
        return task();
      }));
}

/** Remembers the promise for each key while it is pending, and for `ms` after. */
export class Recent<Value> {
  private readonly promises = new Map<string, Promise<Value>>();

  constructor(private readonly ms: (value: Value) => number) {}

  get(key: string, make: () => Promise<Value>): Promise<Value> {
    const known = this.promises.get(key);
    if (known) return known;
    const made = make();
    this.promises.set(key, made);
    const forget = (): void => {
      if (this.promises.get(key) === made) this.promises.delete(key);
    };
    made.then((value) => setTimeout(forget, this.ms(value)).unref(), forget);
    return made;
  }

  clear(): void {
    this.promises.clear();
  }
}
