import { setImmediate, setTimeout as sleep } from "node:timers/promises";

const SLICE_MS = 10;
/** A request that takes longer is long work itself, or a stream. */
const PRECEDENCE_MS = 250;
/** So that long work still gets its slices while requests never stop. */
const LONGEST_PAUSE_MS = 50;
/** After this many steps, other long work gets its turn within the slice. */
const STEPS_A_RUN = 32;

const preceding = new Set<object>();
let sliceEnd = 0;
let pause: Promise<void> | undefined;

/** Await this between the steps of long work. It lets pages be served once all such work has had its slice of time. */
export function giveWay(): Promise<void> | undefined {
  if (performance.now() < sliceEnd) return undefined;
  return (pause ??= letOthersRun().then(() => {
    pause = undefined;
    sliceEnd = performance.now() + SLICE_MS;
  }));
}

/** Maps many items, giving way between them. Unlike a loop that awaits `giveWay`, it makes no promise for each. */
export async function mapInSlices<Item, Result>(
  items: Iterable<Item>,
  step: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    const isRunOver = results.push(step(item)) % STEPS_A_RUN === 0;
    const waiting = giveWay();
    if (waiting ?? isRunOver) await waiting;
  }
  return results;
}

/** For one long step. All who await `giveWay` go on together, whereas these each have a slice to themselves. */
export async function inOwnSlice<Result>(step: () => Result): Promise<Result> {
  for (let waiting; (waiting = giveWay());) await waiting;
  return step();
}

/** Holds long work back until the function that it gives is called. An answer takes several turns of the event loop. */
export function takePrecedence(): () => void {
  const end = (): void => {
    clearTimeout(deadline);
    preceding.delete(deadline);
  };
  const deadline = setTimeout(end, PRECEDENCE_MS).unref();
  preceding.add(deadline);
  return end;
}

async function letOthersRun(): Promise<void> {
  const latest = performance.now() + LONGEST_PAUSE_MS;
  await setImmediate();
  while (preceding.size > 0 && performance.now() < latest) await sleep(1);
}
