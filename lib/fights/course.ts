import { contestIn, ROUNDS, ROUNDS_AGAIN, type Contest } from "./detect";
import { combine, latestOf, type Trail } from "./evidence";
import { higherCounts, type Counts } from "./rate";
import { isDriftgate } from "./writer";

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
