import type { Fight, FightWriter } from "../api/contract";
import { latestOf, type Tally, type Trail } from "./evidence";
import { countSince, type Counts } from "./rate";
import { areTwo, isUnknown } from "./writer";

/** A trail that shows a fight. */
export interface Contest {
  path: string;
  sides: Fight["fields"][number]["sides"];
  since: number;
  /** When every side was last at it. */
  lastAt: number;
  counts: Counts;
}

/** How often a value is put back, and overwritten, before that is a fight. */
export const ROUNDS = 3;
/** The same, for a field that has been fought over before. */
export const ROUNDS_AGAIN = 2;
const IDLE_WRITES = 10;
/** A controller may send a few needless writes at once while its cache catches up. */
const IDLE_SPAN_MS = 5000;

export function contestIn(trail: Trail, rounds: number, now: number, quietMs: number): Contest | null {
  const tallies = trail.tallies.filter((tally) => latestOf(tally) > now - quietMs);
  const found = trail.path === "" ? idling(trail, tallies, now - quietMs) : flipping(tallies, rounds, quietMs);
  return found && { path: trail.path, counts: trail.counts, ...found };
}

type Found = Pick<Contest, "sides" | "since" | "lastAt"> | null;

function idling({ since, counts }: Trail, [tally]: Tally[], oldest: number): Found {
  if (!tally || countSince(counts, oldest) < IDLE_WRITES || latestOf(tally) - since < IDLE_SPAN_MS) return null;
  return { sides: [{ writer: tally.writer, value: null }], since, lastAt: latestOf(tally) };
}

/** One writer keeps setting a value that it never leaves by itself, and others keep changing it. */
function flipping(tallies: Tally[], rounds: number, quietMs: number): Found {
  const found = tallies.flatMap((keeper) => {
    if (keeper.did !== "set" || isUnknown(keeper.writer)) return [];
    const rivals = tallies.filter(({ did, value }) => did === "left" && value === keeper.value);
    if (!rivals.every(({ writer }) => areTwo(writer, keeper.writer))) return [];
    // The gate learns a requester's manager from some of its writes only.
    const own = tallies.filter(
      ({ did, value, writer }) =>
        did === "set" && value === keeper.value && !isUnknown(writer) && !areTwo(writer, keeper.writer),
    );
    const [kept, lost] = [runOf(own, quietMs), runOf(rivals, quietMs)];
    if (kept.length < rounds || lost.length < rounds) return [];
    return {
      sides: [keeper, ...rivals].map(({ writer, wrote }) => ({ writer, value: wrote })),
      since: Math.min(...kept, ...lost),
      lastAt: Math.min(Math.max(...kept), Math.max(...lost)),
    };
  });
  return found.sort((a, b) => b.lastAt - a.lastAt)[0] ?? null;
}

/** The times of the latest writes, back to the first pause. */
function runOf(tallies: Tally[], quietMs: number): number[] {
  const byVersion = new Map(tallies.flatMap(({ times }) => times.map(({ version, at }) => [version, at] as const)));
  const times = [...byVersion.values()].sort((a, b) => b - a);
  const pause = times.findIndex((at, index) => (times[index - 1] ?? at) - at >= quietMs);
  return pause < 0 ? times : times.slice(0, pause);
}

export function writersIn(contests: readonly Pick<Contest, "sides">[]): FightWriter[] {
  return contests.flatMap(({ sides }) => sides.map(({ writer }) => writer));
}
