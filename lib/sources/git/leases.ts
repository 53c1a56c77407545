interface Rules<Value> {
  /** How long one that nobody uses is kept. */
  idleMs: number;
  /** How much those may weigh together. Those unused longest go first. */
  room: number;
  weightOf: (value: Value) => number;
  /** One that is worn out goes to no new user. */
  isWorn?: (value: Value) => boolean;
  discard: (value: Value) => Promise<void>;
}

interface Held<Value> {
  key: string;
  value: Value;
  users: number;
}

/** Things on disk that users share by a key. None is discarded while it is in use. */
export class Leases<Value> {
  readonly #current = new Map<string, Held<Value>>();
  readonly #idle = new Map<Held<Value>, NodeJS.Timeout>();

  constructor(private readonly rules: Rules<Value>) {}

  /** `make` is given a function that keeps what it made from any later user. */
  take(key: string, make: (spoil: () => void) => Value): { value: Value; release: () => Promise<void> } {
    const held: Held<Value> = this.#current.get(key) ?? { key, users: 0, value: make(() => this.#forget(held)) };
    this.#current.set(key, held);
    this.#wake(held);
    held.users += 1;
    return { value: held.value, release: () => this.#release(held) };
  }

  async clear(): Promise<void> {
    await Promise.all([...this.#current.values()].map((held) => this.#discard(held)));
  }

  async #release(held: Held<Value>): Promise<void> {
    const { idleMs, room, weightOf, isWorn } = this.rules;
    if (isWorn?.(held.value)) this.#forget(held);
    if (--held.users > 0) return;
    if (this.#current.get(held.key) !== held) return this.#discard(held);
    // A folder that cannot be removed now goes with the folder above it, at the end.
    this.#idle.set(held, setTimeout(() => void this.#discard(held).catch(() => undefined), idleMs).unref());
    let weight = 0;
    const surplus = [...this.#idle.keys()].reverse().filter(({ value }) => (weight += weightOf(value)) > room);
    await Promise.all(surplus.map((each) => this.#discard(each)));
  }

  #discard(held: Held<Value>): Promise<void> {
    this.#forget(held);
    this.#wake(held);
    return this.rules.discard(held.value);
  }

  #forget(held: Held<Value>): void {
    if (this.#current.get(held.key) === held) this.#current.delete(held.key);
  }

  #wake(held: Held<Value>): void {
    clearTimeout(this.#idle.get(held));
    this.#idle.delete(held);
  }
}
