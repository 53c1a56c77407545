import type { Fight, FightWriter } from "../model/records";
import { combine, countSince, higherCounts, latestOf, type Counts, type Tally, type Trail } from "./evidence";
import { areTwo, isDriftgate, isUnknown } from "./sighting";

/** A fight, from its first signs until it is forgotten. Times are in milliseconds since the epoch. */
export interface Course {
  state: "suspected" | "on" | "over";
  /** When the clock alone next changes its state. */
  dueAt: number;
  /** How often it has begun again after it was over. */
  relapses: number;
  finding: Finding | null;
  trails: Trail[];
}

export interface Finding {
  contests: Omit<Contest, "counts">[];
  counts: Counts;
  since: number;
  lastAt: number;
  /** The latest that it may end, or when it did. */
  endsAt: number;
}

const MOST_CONTESTS = 24;
/** These two count quiet times: an hour and a day, unless that is configured. */
const FIRST_TRUCE = 4;
const REMEMBERED = 96;

export const NO_COURSE: Course = { state: "suspected", dueAt: 0, relapses: 0, finding: null, trails: [] };

/** A trail that shows a fight. */
interface Contest {
  path: string;
  sides: Fight["fields"][number]["sides"];
  since: number;
  /** When every side was last at it. */
  lastAt: number;
  counts: Counts;
}

/** How often a value is put back, and overwritten, before that is a fight. */
const ROUNDS = 3;
/** The same, for a field that has been fought over before. */
export const ROUNDS_AGAIN = 2;
const IDLE_WRITES = 10;
/** A controller may send a few needless writes at once while its cache catches up. */
const IDLE_SPAN_MS = 5000;

type Found = Pick<Contest, "sides" | "since" | "lastAt"> | null;

/** Whether a side waits for an approval before it writes: Driftgate, or a requester at a gate. */
function canHoldBack({ path, sides }: Omit<Contest, "counts">): boolean {
  return path !== "" && sides.some(({ writer }) => isDriftgate(writer) || writer.user !== null);
}

export function withEvidence(course: Course, news: readonly Trail[], now: number, quietMs: number): Course {
  const trails = combine(course.trails, news, now - quietMs);
  const known = new Set(course.finding?.contests.map(({ path }) => path));
  const found = trails.flatMap(
    (trail) => contestIn(trail, known.has(trail.path) ? ROUNDS_AGAIN : ROUNDS, now, quietMs) ?? [],
  );
  if (found.length === 0) {
    const latest = Math.max(0, ...trails.flatMap(({ tallies }) => tallies.map(latestOf)));
    return { ...course, trails, ...(course.state === "suspected" && { dueAt: latest + quietMs }) };
  }

  const relapses = course.relapses + Number(course.state === "over");
  const earlier = course.state === "on" ? course.finding : null;
  const endOf = (contest: Omit<Contest, "counts">): number =>
    contest.lastAt + quietMs * (canHoldBack(contest) ? Math.min(FIRST_TRUCE * 2 ** relapses, REMEMBERED) : 1);
  const contests = [
    ...found.map(({ path, sides, since, lastAt }) => ({ path, sides, since, lastAt })),
    ...(earlier?.contests ?? []).filter((old) => endOf(old) > now && !found.some(({ path }) => path === old.path)),
  ].slice(0, MOST_CONTESTS);
  const lastAt = Math.max(...contests.map((contest) => contest.lastAt));
  const finding = {
    contests,
    counts: found.map(({ counts }) => counts).reduce(higherCounts, earlier?.counts ?? {}),
    since: earlier?.since ?? Math.min(...found.map(({ since }) => since)),
    lastAt,
    endsAt: Math.max(...contests.map(endOf)),
  };
  return { state: "on", dueAt: lastAt + quietMs, relapses, finding, trails };
}

/**
 * What becomes of a course that is due. Null if it is forgotten. While Driftgate holds back a write to the object
 * (`isHoldingBack`), quiet proves nothing, so the fight lasts for a truce that doubles with each relapse.
 */
export function whenDue(course: Course, isHoldingBack: boolean, now: number, quietMs: number): Course | null {
  const { state, finding } = course;
  if (state !== "on" || !finding) return null;
  if (isHoldingBack && now < finding.endsAt) return { ...course, dueAt: Math.min(now + quietMs, finding.endsAt) };
  return { ...course, state: "over", dueAt: now + REMEMBERED * quietMs, finding: { ...finding, endsAt: now } };
}

export function contestIn(trail: Trail, rounds: number, now: number, quietMs: number): Contest | null {
  const tallies = trail.tallies.filter((tally) => latestOf(tally) > now - quietMs);
  const found =
    trail.path === ""
      ? idling(trail, tallies, now - quietMs)
      : (stirring(trail, tallies) ?? flipping(tallies, rounds, quietMs));
  return found && { path: trail.path, counts: trail.counts, ...found };
}

function idling({ since, counts }: Trail, [tally]: Tally[], oldest: number): Found {
  if (!tally || countSince(counts, oldest) < IDLE_WRITES || latestOf(tally) - since < IDLE_SPAN_MS) return null;
  return { sides: [{ writer: tally.writer, value: null }], since, lastAt: latestOf(tally) };
}

/** The engine has judged the field restless already. */
function stirring({ since }: Trail, tallies: Tally[]): Found {
  if (tallies[0]?.did !== "stirred") return null;
  const sides = tallies.map(({ writer, wrote }) => ({ writer, value: wrote }));
  return { sides, since, lastAt: Math.max(...tallies.map(latestOf)) };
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
