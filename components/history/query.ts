import { searchIn, type Params } from "@/components/list/filter";
import type { EntryType, HistoryQuery } from "@/lib/model/records";

export const SUBJECTS: { name: string; label: string; types: EntryType[] }[] = [
  {
    name: "decisions",
    label: "Decisions",
    types: ["approved", "overridden", "auto-approved", "approval-lapsed", "rejected", "still-rejected", "reopened"],
  },
  { name: "drift", label: "Drift", types: ["drifted", "drift-ended"] },
  { name: "writes", label: "Writes", types: ["applied", "failed", "step-skipped", "step-retried"] },
  { name: "comments", label: "Comments", types: ["commented"] },
  { name: "plans", label: "Plans", types: ["opened", "superseded", "resolved", "withdrawn"] },
  { name: "pushes", label: "Revisions", types: ["pushed"] },
  { name: "rules", label: "Rules", types: ["rules-changed", "rule-expired", "rule-ended"] },
  { name: "sources", label: "Settings", types: ["source-changed", "source-deleted"] },
  { name: "links", label: "Links", types: ["shared", "share-revoked"] },
];

export type HistoryFilter = Pick<HistoryQuery, "source" | "object" | "type" | "q">;

export function historyFilterIn(params: Params): HistoryFilter {
  return {
    source: params.get("source") || undefined,
    object: params.get("object") || undefined,
    type: SUBJECTS.find(({ name }) => name === params.get("view"))?.types,
    q: searchIn(params),
  };
}
