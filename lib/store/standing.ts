import { MAX_UNPLANNED_LISTED, type Revision } from "../api/contract";
import { may } from "../api/may";
import { VERDICTS, type Verdict } from "../plan/plan";
import { objectAsSeen } from "./as-seen";
import { listObjects } from "./objects";
import { flagsOf } from "./revision-flags";
import type { Reader } from "./store";

/** What only the source's objects can tell, and they move on with the next revision. */
export interface Standing {
  /** By namespace, so that it can be counted again for someone who sees only some. */
  tally: { namespace: string; verdict: Verdict; count: number }[];
  flags: Revision["flags"];
  unplanned: Revision["unplanned"];
}

export type ShownStanding = Pick<Revision, "counts" | "flags" | "namespaces" | "unplanned">;

export async function standingOf(reader: Reader, source: string): Promise<Standing> {
  const { db } = reader;
  const rows = await db
    .selectFrom("objects")
    .select(["namespace", "verdict", db.fn.countAll().as("count")])
    .where("source", "=", source)
    .groupBy(["namespace", "verdict"])
    .execute();
  const unplanned = await listObjects(reader, {
    source,
    verdict: ["invalid", "unknown", "orphaned", "skipped"],
    limit: MAX_UNPLANNED_LISTED,
  });
  return {
    tally: rows.map((row) => ({ ...row, count: Number(row.count) })),
    flags: await flagsOf(reader, source),
    unplanned: unplanned.items,
  };
}

export function shownStanding(
  { grants }: Reader,
  place: { cluster: string; source: string },
  { tally, flags, unplanned }: Standing,
): ShownStanding {
  const isSeen = ({ namespace }: { namespace: string | null }): boolean =>
    !grants || may({ grants }, "viewer", { ...place, namespace: namespace || null });
  const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Revision["counts"];
  const namespaces = new Set<string>();
  for (const { namespace, verdict, count } of tally.filter(isSeen)) {
    counts[verdict] += count;
    if (namespace !== "" && verdict !== "orphaned") namespaces.add(namespace);
  }
  // A flag counts across namespaces.
  return {
    counts,
    flags: tally.every(isSeen) ? flags : [],
    namespaces: [...namespaces].sort(),
    unplanned: unplanned.filter(isSeen).map((object) => objectAsSeen({ grants }, object)),
  };
}
