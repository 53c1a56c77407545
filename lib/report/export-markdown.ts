import { describeRef, type ObjectRef } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import type { Field, Plan, Verdict } from "../plan/plan";
import { countOf, listOf } from "../plan/wording";
import { code, fit, link, prose } from "./export-markup";
import { previewOf } from "./group-preview";
import type { Group, GroupedChanges, Line, Preview } from "./group-schemas";
import { valueAfter } from "./group-summary";

const MAX_NAMES = 6;
const MAX_UNPLANNED = 20;

export interface ExportedReconciliation {
  state: string;
  checkedAt: string | null;
  object: ObjectRef & { cluster: string; source: string };
  plan: Plan;
}

export interface ExportedRevision extends GroupedChanges {
  source: string;
  cluster: string;
  counts: Partial<Record<Verdict, number>>;
  reconciliations: readonly { id: string; object: ObjectRef }[];
  unplanned: readonly (ObjectRef & { verdict: Verdict; summary: string })[];
}

const UNVERIFIED = "- **Unverified:** the API server has not checked this.";

/** For a pull request. `url` is the reconciliation's page. */
export function reconciliationMarkdown(
  { state, checkedAt, object, plan }: ExportedReconciliation,
  url: string,
): string {
  const written = plan.fields.filter((field) => field.triggers || field.class === "ride-along");
  const quiet = plan.fields.length - written.length;
  const blocks = [
    `### Driftgate: ${plan.verdict} ${code(describeRef(object))}\n`,
    `Cluster ${code(object.cluster)} · source ${code(object.source)} · ${state}\n`,
    ...plan.impacts.map(({ message }) => `- **Impact:** ${prose(message)}`),
    ...plan.problems.map(
      ({ severity, message }) => `- **${severity === "error" ? "Error" : "Warning"}:** ${prose(message)}`,
    ),
    ...(plan.verified || checkedAt !== null ? [] : [UNVERIFIED]),
    ...(written.length > 0 ? [`\n#### ${countOf(written.length, "field")}\n`] : []),
    ...written.map((field) => fieldLine(field, plan)),
  ];
  const rest = quiet > 0 ? `Not written: ${countOf(quiet, "other difference")}. ` : "";
  return fit(blocks, (omitted) => `\n${omissionOf(omitted, "line")}${rest}${link("Review in Driftgate", url)}`);
}

/** For a pull request: one entry for each group, the riskiest first. `url` is the revision's page. */
export function revisionMarkdown(revision: ExportedRevision, url: string): string {
  const { source, cluster, counts, impacts, unplanned, groups } = revision;
  const names = new Map(revision.reconciliations.map(({ id, object }) => [id, describeRef(object)]));
  const tally = Object.entries(counts).flatMap(([verdict, count]) => (count > 0 ? [`${count} ${verdict}`] : []));
  const moreUnplanned = unplanned.length - MAX_UNPLANNED;
  const blocks = [
    `### Driftgate: ${code(source)} on cluster ${code(cluster)}\n`,
    `${tally.join(" · ") || "No objects"}\n`,
    ...impacts.map(({ message, risk }) => `- ${risk === "danger" ? "**Danger:** " : ""}${prose(message)}`),
    ...unplanned
      .slice(0, MAX_UNPLANNED)
      .map((object) => `- **Not planned (${object.verdict}):** ${code(describeRef(object))}: ${prose(object.summary)}`),
    ...(moreUnplanned > 0 ? ["- **Not planned:** more objects than are listed here."] : []),
    ...groups.map((group) => groupBlock(group, names)),
  ];
  return fit(blocks, (omitted) => `\n${omissionOf(omitted, "group")}${link("Review in Driftgate", url)}`);
}

function omissionOf(omitted: number, noun: string): string {
  return omitted > 0 ? `**Too long for a comment: ${countOf(omitted, `more ${noun}`)} left out.** ` : "";
}

function groupBlock(group: Group, names: Map<string, string>): string {
  const members = group.reconciliationIds.map((id) => code(names.get(id) ?? id));
  return [
    `\n#### ${prose(group.title)}\n`,
    `${group.verdict} ${listOf(members, MAX_NAMES)}\n`,
    ...group.impacts.map(({ message }) => `- **Impact:** ${prose(message)}`),
    ...group.warnings.map((message) => `- **Warning:** ${prose(message)}`),
    ...(group.verified ? [] : [UNVERIFIED]),
    ...group.lines.map((line) => groupLine(line, members.length)),
    ...(group.caveat === null ? [] : [`- ${prose(group.caveat)}`]),
  ].join("\n");
}

function groupLine({ paths, morePaths, class: fieldClass, from, to, objects }: Line, members: number): string {
  const where = paths.map(code).join(", ") + (morePaths > 0 ? ` and ${morePaths} more` : "");
  const share = objects < members ? ` (in ${objects} of ${members})` : "";
  return `- ${where} ${fieldClass}: ${shown(from)} → ${shown(to)}${share}`;
}

function fieldLine(field: Field, plan: Plan): string {
  const [from, to] = [field.observed, valueAfter(field, plan)];
  const mover = field.class === "drifted" && field.manager !== undefined ? ` (set by ${code(field.manager)})` : "";
  return `- ${code(field.path)} ${field.class}: ${shown(previewOf(from, to))} → ${shown(previewOf(to, from))}${mover}`;
}

function shown(preview: Preview): string {
  if (preview === null) return "_absent_";
  return code("value" in preview ? printJson(preview.value) : preview.excerpt.replaceAll("\n", "\\n"));
}
