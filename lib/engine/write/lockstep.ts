/** A step that stores something: the fresh plan, the intent, or the outcome. */
type Step = "plan" | "intent" | "outcome";

interface Group {
  size: number;
  released: Promise<void>;
  release(): void;
}

/** Under a third, so that the three steps together never hold all the writes. */
const SHARE = 1 / 4;
const LONGEST_WAIT_MS = 100;

/**
 * Has the writes of a large batch take each step in groups, so that a group shares its statements and its commit. They
 * would otherwise reach the store one by one, as the API server answers. A few writes do not wait at all.
 */
export class Lockstep {
  readonly #gathering = new Map<Step, Group>();

  constructor(private readonly writesUnderWay: () => number) {}

  before(step: Step): Promise<void> {
    const group = this.#gathering.get(step) ?? this.#gather(step);
    if (++group.size >= this.writesUnderWay() * SHARE) group.release();
    return group.released;
  }

  #gather(step: Step): Group {
    let resolve: () => void;
    const released = new Promise<void>((settle) => (resolve = settle));
    const release = (): void => {
      clearTimeout(deadline);
      this.#gathering.delete(step);
      resolve();
    };
    const deadline = setTimeout(release, Math.min(this.writesUnderWay(), LONGEST_WAIT_MS));
    const group = { size: 0, released, release };
    this.#gathering.set(step, group);
    return group;
  }
}
