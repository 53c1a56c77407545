import type { Fight, FightWriter } from "../model/records";

/** Writes, by the number of the ten seconds in which they fell. */
export type Counts = Record<number, number>;

const SLOT_MS = 10_000;
const MOST_SLOTS = 180;
const MOST_STEPS = 30;
const STEP_SECONDS = [10, 30, 60, 120, 300, 900, 3600];

/** How often one writer has lately done one thing. */
export interface Tally {
  writer: FightWriter;
  /** It set the field to `value`, changed it from `value`, sent a write that changed nothing, or changed a restless field. */
  did: "set" | "left" | "nothing" | "stirred";
  /** A keyed hash. */
  value: string;
  /** What it wrote the last time, fit to be shown. Null if it removed the field. */
  wrote: string | null;
  /** The latest few, newest first. `version` is the one that was written over, which tells a write that is seen twice. */
  times: { at: number; version: string }[];
}

/** What has lately happened to one field. Writes that change nothing have the empty path. */
export interface Trail {
  path: string;
  tallies: Tally[];
  since: number;
  counts: Counts;
}

export const MOST_TRAILS = 12;
export const MOST_TALLIES = 8;
const MOST_TIMES = 3;
const REPEATED_MS = 5 * 60_000;

export function oneWriteAt(at: number): Counts {
  return { [Math.floor(at / SLOT_MS)]: 1 };
}

/** For different writes. */
function addCounts(a: Counts, b: Counts): Counts {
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

/**
 * Adds up two records of one object, and forgets what is older than `oldest` or does not fit. The order of writes plays
 * no part, since each replica sees only some of them, and stores them when it sees fit.
 */
export function combine(a: readonly Trail[], b: readonly Trail[], oldest: number): Trail[] {
  const trails = new Map<string, Trail>();
  for (const trail of [...a, ...b]) {
    const tallies = trail.tallies.filter((tally) => latestOf(tally) > oldest);
    if (tallies.length === 0) continue;
    const known = trails.get(trail.path);
    trails.set(trail.path, {
      path: trail.path,
      tallies: known ? combineTallies([...known.tallies, ...tallies]) : tallies,
      since: Math.min(trail.since, known?.since ?? Infinity),
      counts: known ? addCounts(known.counts, trail.counts) : trail.counts,
    });
  }
  const best = ({ tallies }: Trail): number => Math.max(...tallies.map(worthOf));
  const all = [...trails.values()];
  return all.length > MOST_TRAILS ? all.sort((x, y) => best(y) - best(x)).slice(0, MOST_TRAILS) : all;
}

export function latestOf({ times }: Tally): number {
  return times[0]?.at ?? -Infinity;
}

function combineTallies(all: readonly Tally[]): Tally[] {
  const tallies: Tally[] = [];
  for (const tally of all) {
    const index = tallies.findIndex((other) => isSame(tally, other));
    const known = tallies[index];
    if (!known) {
      tallies.push(tally);
      continue;
    }
    const unseen = tally.times.filter(({ version }) => !known.times.some((time) => time.version === version));
    const times = [...known.times, ...unseen].sort((x, y) => y.at - x.at).slice(0, MOST_TIMES);
    tallies[index] = { ...(latestOf(tally) >= latestOf(known) ? tally : known), times };
  }
  return tallies.sort((x, y) => worthOf(y) - worthOf(x)).slice(0, MOST_TALLIES);
}

function isSame(a: Tally, b: Tally): boolean {
  return (
    a.value === b.value && a.did === b.did && a.writer.user === b.writer.user && a.writer.manager === b.writer.manager
  );
}

/** What is repeated outlasts what is not by some minutes, so that a heartbeat does not crowd out a fight. */
function worthOf(tally: Tally): number {
  return latestOf(tally) + (tally.times.length > 1 ? REPEATED_MS : 0);
}
