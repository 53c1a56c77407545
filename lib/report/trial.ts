import type { ObjectRef } from "../manifest/identity";
import type { Cause, Plan, Verdict } from "../plan/types";
import { countsOfChange, ownPart } from "./causes";
import { revisionMarkdown } from "./export-markdown";
import { groupChanges } from "./group-changes";
import type { GroupedChanges } from "./group-schemas";
import { changeOf } from "./group-summary";
import { maskSummarised } from "./mask-plan";

export interface ReportedTrial extends GroupedChanges {
  ref?: { name: string; commit: string; base: { name: string } } | undefined;
  source: string;
  cluster: string;
  counts: Record<Verdict, number>;
  flags: readonly { message: string }[];
  objects: readonly (ObjectRef & {
    id: string;
    verdict: Verdict;
    summary: string;
    cause?: Cause | undefined;
    plan: Plan;
  })[];
}

export function isChange(verdict: Verdict): boolean {
  return ["create", "update", "recreate", "delete"].includes(verdict);
}

export function tallyOf(counts: Record<Verdict, number>): string {
  const parts = Object.entries(counts).flatMap(([verdict, count]) => (count > 0 ? [`${count} ${verdict}`] : []));
  return parts.join(", ") || "No objects";
}

/** For a pull request. `url` is the preview's page, if it has one. */
export function trialMarkdown(trial: ReportedTrial, url?: string): string {
  const objects = trial.objects.filter(({ cause }) => cause !== "drift").map(maskSummarised);
  const folded = trial.objects.filter(({ cause }) => cause === "drift");
  const changes = objects.filter(({ verdict }) => isChange(verdict));
  const grouped = groupChanges(
    changes.map((object) => ({ id: object.id, object, change: changeOf(ownPart(object.plan), (text) => text) })),
  );
  const reconciliations = changes.map((object) => ({ id: object.id, object, state: null, checkedAt: null }));
  const unplanned = objects.filter(({ verdict }) => !isChange(verdict));
  return revisionMarkdown(
    {
      ...trial,
      ...grouped,
      counts: countsOfChange(trial),
      folded,
      current: true,
      isPreview: url !== undefined,
      reconciliations,
      unplanned,
    },
    url,
  );
}
