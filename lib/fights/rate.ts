import type { Fight } from "../api/contract";

/** Writes, by the number of the ten seconds in which they fell. */
export type Counts = Record<number, number>;

const SLOT_MS = 10_000;
const MOST_SLOTS = 180;
const MOST_STEPS = 30;
const STEP_SECONDS = [10, 30, 60, 120, 300, 900, 3600];

export function oneWriteAt(at: number): Counts {
  return { [Math.floor(at / SLOT_MS)]: 1 };
}

/** For different writes. */
export function addCounts(a: Counts, b: Counts): Counts {
  return merge(a, b, (x, y) => x + y);
}

/** For two views of the same writes. */
export function higherCounts(a: Counts, b: Counts): Counts {
  return merge(a, b, Math.max);
}

function merge(a: Counts, b: Counts, join: (x: number, y: number) => number): Counts {
  const merged = new Map(slotsOf(a));
  for (const [slot, count] of slotsOf(b)) merged.set(slot, join(merged.get(slot) ?? 0, count));
  return Object.fromEntries([...merged].sort(([x], [y]) => x - y).slice(-MOST_SLOTS));
}

function slotsOf(counts: Counts): [number, number][] {
  return Object.entries(counts).map(([slot, count]) => [Number(slot), count]);
}

export function countSince(counts: Counts, at: number): number {
  return slotsOf(counts).reduce((sum, [slot, count]) => ((slot + 1) * SLOT_MS > at ? sum + count : sum), 0);
}

/** Thirty equal steps that end with `until`, as short as will hold every count. */
export function rateOf(counts: Counts, until: number): Fight["rate"] {
  const slots = slotsOf(counts);
  const first = Math.min(until, ...slots.map(([slot]) => slot * SLOT_MS));
  const stepSeconds = STEP_SECONDS.find((seconds) => until - first < seconds * 1000 * (MOST_STEPS - 1)) ?? 3600;
  const stepMs = stepSeconds * 1000;
  const from = (Math.floor(until / stepMs) - MOST_STEPS + 1) * stepMs;
  const writes = Array.from({ length: MOST_STEPS }, (_, step) =>
    slots.reduce(
      (sum, [slot, count]) => (Math.floor((slot * SLOT_MS - from) / stepMs) === step ? sum + count : sum),
      0,
    ),
  );
  return { from: new Date(from).toISOString(), stepSeconds, writes };
}
