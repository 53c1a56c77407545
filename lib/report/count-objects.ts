import type { HookPhase } from "../kinds/hooks";
import { groupBy } from "../manifest/group-by";
import { identityOf, type ObjectRef } from "../manifest/identity";
import { VERDICTS, type Verdict } from "../plan/types";

/** One object may have had several reconciliations in a revision, as when its drift is put back more than once. */
export interface OfObject {
  object: ObjectRef & { hook?: HookPhase | null };
}

interface Tally {
  counts: Record<Verdict, number>;
  /** Oldest first. */
  reconciliations: readonly (OfObject & { verdict: Verdict; state: string })[];
}

/** A hook that runs in two phases counts twice. */
function keyOf({ object }: OfObject): string {
  return `${identityOf(object)} ${object.hook ?? ""}`;
}

export function countObjects(rows: readonly OfObject[]): number {
  return new Set(rows.map(keyOf)).size;
}

/** Each object's last reconciliation, which says where the object stands. Ids sort by time. */
export function latestOfEach<Row extends OfObject & { id: string }>(rows: readonly Row[]): Row[] {
  return [...groupBy(rows, keyOf).values()].map((own) => own.reduce((last, row) => (row.id > last.id ? row : last)));
}

/**
 * Writes are counted by their frozen plans, since an object's own verdict turns to in sync once it is applied. An
 * object counts once: by what is still asked for, or else by the first thing that the revision did to it.
 */
export function countVerdicts({ counts, reconciliations }: Tally): [Verdict, number][] {
  const objects = [...groupBy(reconciliations, keyOf).values()];
  const verdicts = objects.map((rows) => (rows.findLast(({ state }) => state !== "applied") ?? rows[0]).verdict);
  const countOf = (verdict: Verdict): number => verdicts.filter((one) => one === verdict).length || counts[verdict];
  const others = VERDICTS.filter((one) => one !== "in-sync").map((one): [Verdict, number] => [one, countOf(one)]);
  // An object that has been pruned is no longer among the counts.
  const pruned = objects
    .map((rows) => rows.at(-1))
    .filter((row) => row?.verdict === "delete" && row.state === "applied");
  const total = Object.values(counts).reduce((sum, count) => sum + count, pruned.length);
  return [...others, ["in-sync", others.reduce((rest, [, count]) => rest - count, total)]];
}
