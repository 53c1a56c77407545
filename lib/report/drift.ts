import { holdsPrivilege, hostVolumesOf } from "../kinds/privilege";
import type { Evidence } from "../manifest/evidence";
import { parsePath } from "../manifest/field-path";
import { groupBy } from "../manifest/group-by";
import { describeRef, type ObjectRef } from "../manifest/identity";
import { entriesAt, type Json } from "../manifest/json";
import { VERDICTS, type Field, type Plan, type Verdict } from "../plan/types";
import { listOf, plural } from "../text/wording";
import { code, fieldLine, fit, omissionOf, prose, shown } from "./export-markdown";
import { previewOf } from "./group-preview";
import type { GroupedChanges } from "./group-schemas";
import { maskSummarised } from "./mask-plan";
import { isChange, type ReportedTrial } from "./trial";

/** A release, an application, or what one deployer applied in a namespace. */
export interface DriftSource {
  name: string;
  title: string;
  deployer: string;
  evidence: Evidence;
  /** Helm's newest record. */
  release?: { revision: number; status: string };
  warnings: string[];
  counts: Record<Verdict, number>;
  /** How many of its objects were checked by ownership only. */
  byOwnership: number;
}

export type DriftObject = ReportedTrial["objects"][number] & { source: string };

export interface Unseen {
  kinds: { kind: string; namespace: string | null; cause: "forbidden" | "failed" | "unavailable"; message: string }[];
  /** Objects that someone made, with no evidence of what they should be. */
  unaccounted: ObjectRef[];
}

export interface DriftReport extends GroupedChanges {
  cluster: string;
  counts: Record<Verdict, number>;
  byOwnership: number;
  /** The riskiest first. */
  sources: DriftSource[];
  /** All but those in sync, in the order of their sources, and then the riskiest first. */
  objects: DriftObject[];
  unseen: Unseen;
}

const MOST_NAMED = 6;

export function driftReport(parts: Omit<DriftReport, "counts" | "byOwnership">): DriftReport {
  const { cluster, groups, impacts, unseen } = parts;
  const ranks = new Map(groups.flatMap(({ reconciliationIds }) => reconciliationIds).map((id, rank) => [id, rank]));
  const dangers = new Set(groups.flatMap((group) => (group.risk === "danger" ? group.reconciliationIds : [])));
  const ranked = parts.objects.map((object) => {
    // Putting any hand edit back is alike to a review, so the drift's own gravity comes first.
    const graver = [widens(object.plan), dangers.has(object.id), object.verdict === "create", true];
    return { object, gravity: graver.indexOf(true), rank: ranks.get(object.id) ?? ranks.size };
  });
  const sorted = ranked.sort((a, b) => a.gravity - b.gravity || a.rank - b.rank).map(({ object }) => object);
  const bySource = groupBy(sorted, ({ source }) => source);
  const places = new Map([...bySource.keys()].map((name, place) => [name, place]));
  const placeOf = ({ name }: DriftSource): number => places.get(name) ?? places.size;
  const sources = parts.sources.toSorted((a, b) => placeOf(a) - placeOf(b) || a.name.localeCompare(b.name));
  const sum = (count: (source: DriftSource) => number): number => sources.reduce((all, it) => all + count(it), 0);
  const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, sum((it) => it.counts[verdict])]));
  return {
    cluster,
    counts: counts as DriftReport["counts"],
    byOwnership: sum((it) => it.byOwnership),
    ...{ sources, groups, impacts, objects: [...bySource.values()].flat(), unseen },
  };
}

/** Whether the drift gives more privilege or exposure than was deployed. */
function widens({ impacts, fields, observed: live }: Plan): boolean {
  const grants = ({ path, observed, triggers }: Field): boolean =>
    triggers && observed !== undefined && holdsPrivilege(alone(observed, path), undefined, hostVolumesIn(live));
  return (
    impacts.some(({ kind }) => ["access-lost", "service-type", "service-address"].includes(kind)) || fields.some(grants)
  );
}

/** An object that has nothing but this value, at its path. */
function alone(value: Json, path: string): Json {
  return parsePath(path).reduceRight<Json>((part, step) => ("field" in step ? { [step.field]: part } : [part]), value);
}

function hostVolumesIn(value: Json): Json[] {
  const parts = Array.isArray(value) ? value : entriesAt(value).map(([, part]) => part);
  return [...hostVolumesOf(value), ...parts.flatMap(hostVolumesIn)];
}

/** The sources that have something to tell, each with its objects. What is merely skipped is nothing to tell. */
export function sectionsOf({ sources, objects }: DriftReport): { source: DriftSource; objects: DriftObject[] }[] {
  const bySource = groupBy(
    objects.filter(({ verdict }) => verdict !== "skipped"),
    ({ source }) => source,
  );
  return sources
    .map((source) => ({ source, objects: bySource.get(source.name) ?? [] }))
    .filter((section) => section.objects.length + section.source.warnings.length > 0);
}

/** What happened to the object, such as `edited by kubectl-set (last at 2026-03-01T09:30:00Z)`. A cluster keeps one time for each writer. */
export function whatHappened({ verdict, fields }: Plan): string {
  if (verdict === "create") return "deleted from the cluster";
  if (!isChange(verdict)) return verdict === "invalid" ? "cannot be applied as it was" : "could not be compared";
  const edits = groupBy(
    fields.filter(({ triggers }) => triggers),
    ({ manager }) => manager,
  );
  const writers = [...edits].flatMap(([manager, [{ changedAt }]]) =>
    manager === undefined ? [] : [manager + (changedAt === undefined ? "" : ` (last at ${changedAt})`)],
  );
  return writers.length > 0 ? `edited by ${listOf(writers)}` : "edited (a cluster does not record who removes a field)";
}

/** A sentence for each sort of thing that could not be seen. */
export function describeUnseen({ kinds, unaccounted }: Unseen): string[] {
  const forbidden = groupBy(
    kinds.filter(({ cause }) => cause === "forbidden"),
    ({ kind }) => kind,
  );
  const alike = groupBy(forbidden, ([, gaps]) => {
    const namespaces = gaps.flatMap(({ namespace }) => namespace ?? []).sort();
    const places = [...(namespaces.length < gaps.length ? ["across the cluster"] : [])];
    return [...places, ...(namespaces.length > 0 ? [`in ${listOf(namespaces, MOST_NAMED)}`] : [])].join(" or ");
  });
  const secrets = forbidden.has("Secret")
    ? ["Helm keeps its records in Secrets, so those could not be read there."]
    : [];
  return [
    ...[...alike].map(([place, own]) => {
      // The short names are the built-in kinds, which people know.
      const names = own.map(([kind]) => kind).sort((a, b) => Number(a.includes(".")) - Number(b.includes(".")));
      return `May not list ${place}: ${listOf(names, 2 * MOST_NAMED)}.`;
    }),
    ...secrets,
    ...kinds.flatMap(({ kind, cause, message }) =>
      cause !== "forbidden" ? [`Could not list ${kind}: ${message}`] : [],
    ),
    ...(unaccounted.length > 0
      ? [`No deployer accounts for ${listOf(unaccounted.map(describeRef).sort(), MOST_NAMED)}.`]
      : []),
  ];
}

export function totalsOf({ counts, byOwnership, sources, unseen }: DriftReport): string {
  const differing = (tally: DriftReport["counts"]): number =>
    VERDICTS.filter(isChange).reduce((all, verdict) => all + tally[verdict], 0);
  const all = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const touched = sources.filter((source) => differing(source.counts) > 0).length;
  const counted = (count: number, what: string): string[] => (count > 0 ? [`${count} ${what}`] : []);
  const unlisted = new Set(unseen.kinds.map(({ kind }) => kind)).size;
  return [
    touched > 0
      ? `${differing(counts)} of ${plural(all, "object")} drifted, in ${touched} of ${plural(sources.length, "source")}`
      : `No drift in ${plural(all, "object")} of ${plural(sources.length, "source")}`,
    ...counted(counts.invalid + counts.unknown, "could not be compared"),
    ...counted(counts.skipped, "skipped"),
    ...counted(byOwnership, "checked by ownership only"),
    ...counted(unseen.unaccounted.length, "more unaccounted for"),
    ...(unlisted > 0 ? [`${plural(unlisted, "kind")} not fully listed`] : []),
  ].join("; ");
}

/** For an issue or a chat. Credentials are masked in any kind, as in all Markdown. */
export function driftMarkdown(report: DriftReport): string {
  const blocks = [
    `### Driftgate: drift on cluster ${code(report.cluster)}`,
    ...sectionsOf(report).map(({ source, objects }) =>
      [
        `\n#### ${prose(source.title)}\n`,
        ...source.warnings.map((it) => `- **Warning:** ${prose(it)}`),
        ...objects.map(objectBlock),
      ].join("\n"),
    ),
  ];
  const unseen = describeUnseen(report.unseen).map((sentence) => `- ${prose(sentence)}\n`);
  const ending = `${unseen.length > 0 ? `#### Not seen\n\n${unseen.join("")}\n` : ""}**${totalsOf(report)}**`;
  return fit(blocks, (omitted) => `\n${omitted > 0 ? `${omissionOf(omitted, "source")}\n\n` : ""}${ending}`);
}

function objectBlock(object: DriftObject): string {
  const { plan } = maskSummarised(object);
  const fields = plan.verdict === "create" ? [] : plan.fields.filter(({ triggers }) => triggers);
  return [
    `- ${code(describeRef(object))}: ${prose(whatHappened(plan))}`,
    ...fields.map((field) => `  ${field.desiredUnknown ? editLine(field) : fieldLine(field, plan)}`),
    ...plan.problems.map(({ message }) => `  - ${prose(message)}`),
  ].join("\n");
}

/** There is no other side to show. */
function editLine({ path, observed }: Field): string {
  return `- ${code(path)} is now ${shown(previewOf(observed, undefined))}`;
}
