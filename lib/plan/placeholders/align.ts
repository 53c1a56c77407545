import { diffArrays } from "diff";

/** The position of an item's counterpart. It has none if it is `new`, and it may have one if it is `lost`. */
export type Partner = number | "new" | "lost";

type Test = (wanted: number, live: number) => boolean;

export interface Likeness {
  /** Settles a pair. */
  same: Test;
  /** Weaker signs, the strongest first. One counts where it leaves no choice. */
  signs: Test[];
  /** Whether an item may be taken for the one that stands in its place. */
  mayReplace: Test;
  /** Whether an item says enough of itself to be looked for away from its neighbours. */
  mayMove: (wanted: number) => boolean;
}

interface Gap {
  wanted: number[];
  live: number[];
}

const MAX_EDITS = 500;
const MAX_PAIRS = 2500;

/** Finds the live counterpart of each item of a list, or line of a text, without guessing between two. */
export function align(wantedCount: number, liveCount: number, likeness: Likeness): Partner[] {
  const partners = new Map<number, number>();
  const taken = new Set<number>();
  const pair = (wanted: number, live: number): void => {
    partners.set(wanted, live);
    taken.add(live);
  };
  const open = ({ wanted, live }: Gap): Gap => ({
    wanted: wanted.filter((index) => !partners.has(index)),
    live: live.filter((index) => !taken.has(index)),
  });
  const pairInPlace = ({ wanted, live }: Gap, test: Test): void => {
    if (wanted.length === live.length && wanted.every((index, place) => test(index, live[place] as number)))
      wanted.forEach((index, place) => pair(index, live[place] as number));
  };
  const pairUnrivalled = ({ wanted, live }: Gap, test: Test): void => {
    if (wanted.length * live.length > MAX_PAIRS) return;
    for (const index of wanted) {
      const [only, another] = live.filter((other) => test(index, other));
      if (only === undefined || another !== undefined) continue;
      if (wanted.every((rival) => rival === index || !test(rival, only))) pair(index, only);
    }
  };

  const all = { wanted: [...Array(wantedCount).keys()], live: [...Array(liveCount).keys()] };
  const gaps = gapsBetweenSame(all, likeness.same, pair);
  for (const sign of [likeness.same, ...likeness.signs]) {
    for (const gap of gaps) {
      pairInPlace(open(gap), sign);
      pairUnrivalled(open(gap), sign);
    }
    pairUnrivalled(open(all), (wanted, live) => likeness.mayMove(wanted) && sign(wanted, live));
  }
  for (const gap of gaps) pairInPlace(open(gap), likeness.mayReplace);

  const lost = new Set(gaps.map(open).flatMap(({ wanted, live }) => (live.length > 0 ? wanted : [])));
  return all.wanted.map((index) => partners.get(index) ?? (lost.has(index) ? "lost" : "new"));
}

function gapsBetweenSame(all: Gap, same: Test, pair: (wanted: number, live: number) => void): Gap[] {
  const runs = diffArrays(all.wanted, all.live, { comparator: same, maxEditLength: MAX_EDITS });
  if (!runs) return [all];
  const gaps: Gap[] = [];
  let [wanted, live] = [0, 0];
  let gap: Gap | undefined;
  for (const { added, removed, count } of runs) {
    if (!added && !removed) gap = undefined;
    else if (!gap) gaps.push((gap = { wanted: [], live: [] }));
    for (let n = 0; n < count; n++) {
      if (removed) gap?.wanted.push(wanted++);
      else if (added) gap?.live.push(live++);
      else pair(wanted++, live++);
    }
  }
  return gaps;
}
