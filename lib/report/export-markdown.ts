import { describeRef, type ObjectRef } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import { replacedName, type Field, type Plan, type Verdict } from "../plan/types";
import { visible } from "../text/visible";
import { listOf, plural, shorten } from "../text/wording";
import { describeFolded } from "./causes";
import { previewOf } from "./group-preview";
import type { Group, GroupedChanges, Line, Preview } from "./group-schemas";
import { valueAfter } from "./group-summary";
import { maskPlan } from "./mask-plan";

const MAX_NAMES = 6;
export const MAX_UNPLANNED = 20;

export interface ExportedReconciliation {
  state: string;
  checkedAt: string | null;
  object: ObjectRef & { cluster: string; source: string; requester?: string | null };
  plan: Plan;
}

interface Member {
  id: string;
  /** Null for a change that is only tried out. */
  state: string | null;
  checkedAt: string | null;
  object: ObjectRef;
}

interface ExportedRevision extends GroupedChanges {
  source: string;
  cluster: string;
  counts: Partial<Record<Verdict, number>>;
  current: boolean;
  isPreview?: boolean;
  ref?: { name: string; commit: string; base: { name: string } } | undefined;
  /** What differs without a previewed change too. */
  folded?: readonly (ObjectRef & { verdict: Verdict })[];
  flags?: readonly { message: string }[];
  reconciliations: readonly Member[];
  unplanned: readonly (ObjectRef & { verdict: Verdict; summary: string })[];
}

const UNVERIFIED = "- **Unverified:** the API server has not checked this.";

/** GitHub takes 65,536 characters in a comment. The rest is room for whatever a pipeline puts around this. */
export const MAX_LENGTH = 60_000;
const MAX_TEXT_LENGTH = 1000;

const PLAIN_WORD = /^(?:\p{L}+(?:['-]\p{L}+)*|\d+|→|)$/u;
const WORD = /^(\(?)(.*?)([.,;:)]*)$/s;

/** For a pull request. `url` is the reconciliation's page. */
export function reconciliationMarkdown(
  { state, checkedAt, object, plan: unmasked }: ExportedReconciliation,
  url: string,
): string {
  const plan = maskPlan(unmasked);
  const { fields } = plan.replaces ?? plan;
  const written = fields.filter((field) => field.triggers || field.class === "ride-along");
  const quiet = fields.length - written.length;
  const requester = object.requester ? ` · requested by ${code(object.requester)}` : "";
  const blocks = [
    `### Driftgate: ${plan.verdict} ${code(describeRef(object))}\n`,
    `Cluster ${code(object.cluster)} · source ${code(object.source)}${requester} · ${state}\n`,
    ...(plan.replaces ? [`- It replaces ${code(replacedName(plan) ?? "")}, and these fields differ.`] : []),
    ...plan.impacts.map(({ message }) => `- **Impact:** ${prose(message)}`),
    ...plan.problems.map(
      ({ severity, message }) => `- **${severity === "error" ? "Error" : "Warning"}:** ${prose(message)}`,
    ),
    ...(plan.verified || checkedAt !== null ? [] : [UNVERIFIED]),
    ...(written.length > 0 ? [`\n#### ${plural(written.length, "field")}\n`] : []),
    ...written.map((field) => fieldLine(field, plan)),
  ];
  const rest = quiet > 0 ? `Not written: ${plural(quiet, "other difference")}. ` : "";
  return fit(blocks, (omitted) => `\n${omissionOf(omitted, "line")}${rest}${link("Review in Driftgate", url)}`);
}

/**
 * For a pull request: one entry for each group, the riskiest first. `url` is the revision's page. Its groups and
 * summaries must have been made from masked plans.
 */
export function revisionMarkdown(revision: ExportedRevision, url?: string): string {
  const { source, cluster, current, isPreview, counts, reconciliations, unplanned, groups } = revision;
  const { ref, folded = [] } = revision;
  const byId = new Map(reconciliations.map((member) => [member.id, member]));
  const impacts = revision.impacts.filter(({ kind }) => kind !== "unverified" || !areChecked(reconciliations));
  const tally = Object.entries(counts).flatMap(([verdict, count]) => (count > 0 ? [`${count} ${verdict}`] : []));
  const states = statesOf(reconciliations);
  const label = isPreview ? "Open the preview" : "Review in Driftgate";
  const moreUnplanned = unplanned.length - MAX_UNPLANNED;
  const blocks = [
    `### Driftgate: ${code(source)} on cluster ${code(cluster)}\n`,
    ...(ref
      ? [`What merging ${code(ref.name)} at ${code(ref.commit.slice(0, 7))} into ${code(ref.base.name)} would do.\n`]
      : []),
    ...(isPreview ? ["This is a preview, and cannot be approved.\n"] : []),
    ...(current ? [] : ["**A later revision has replaced this one.**\n"]),
    ...(revision.flags ?? []).map(({ message }) => `**${prose(message)}**\n`),
    `Objects: ${tally.join(" · ") || "none"}\n`,
    ...(states.length > 0 ? [`Changes: ${states.join(" · ")}\n`] : []),
    ...impacts.map(({ message, risk }) => `- ${risk === "danger" ? "**Danger:** " : ""}${prose(message)}`),
    ...unplanned
      .slice(0, MAX_UNPLANNED)
      .map(
        (object) =>
          `- **${isPreview && object.verdict === "orphaned" ? "Removed" : `Not planned (${object.verdict})`}:** ${code(describeRef(object))}: ${prose(object.summary)}`,
      ),
    ...(moreUnplanned > 0 ? ["- **Not planned:** more objects than are listed here."] : []),
    ...groups.map((group) =>
      groupBlock(
        group,
        group.reconciliationIds.flatMap((id) => byId.get(id) ?? []),
      ),
    ),
    ...(folded.length > 0 ? [foldedBlock(folded)] : []),
  ];
  return fit(blocks, (omitted) => `\n${omissionOf(omitted, "group")}${url === undefined ? "" : link(label, url)}`);
}

function foldedBlock(objects: NonNullable<ExportedRevision["folded"]>): string {
  const lines = objects.slice(0, MAX_UNPLANNED).map((object) => `- ${object.verdict} ${code(describeRef(object))}`);
  if (objects.length > lines.length) lines.push(`- and ${objects.length - lines.length} more`);
  return `\n<details><summary>${describeFolded(objects.length)}</summary>\n\n${lines.join("\n")}\n\n</details>`;
}

export function omissionOf(omitted: number, noun: string): string {
  return omitted > 0 ? `**Too long for a comment: ${plural(omitted, `more ${noun}`)} left out.** ` : "";
}

function statesOf(members: readonly Member[]): string[] {
  const counts = new Map<string, number>();
  for (const { state } of members) if (state !== null) counts.set(state, (counts.get(state) ?? 0) + 1);
  return [...counts].map(([state, count]) => `${count} ${state}`);
}

/** A plan that was frozen unverified may have had its dry run since. */
function areChecked(members: readonly Member[]): boolean {
  return members.every(({ checkedAt }) => checkedAt !== null);
}

export function groupBlock(group: Group, members: Member[]): string {
  const names = [...new Set(members.map(({ object }) => code(describeRef(object))))];
  return [
    `\n#### ${prose(group.title)}\n`,
    `${[`${group.verdict} ${listOf(names, MAX_NAMES)}`, ...statesOf(members)].join(" · ")}\n`,
    ...group.impacts.map(({ message }) => `- **Impact:** ${prose(message)}`),
    ...group.warnings.map((message) => `- **Warning:** ${prose(message)}`),
    ...(group.verified || areChecked(members) ? [] : [UNVERIFIED]),
    ...group.lines.map((line) => groupLine(line, members.length)),
    ...(group.caveat === null ? [] : [`- ${prose(group.caveat)}`]),
  ].join("\n");
}

function groupLine({ paths, morePaths, class: fieldClass, from, to, objects }: Line, members: number): string {
  const where = paths.map(code).join(", ") + (morePaths > 0 ? ` and ${morePaths} more` : "");
  const share = objects < members ? ` (in ${objects} of ${members})` : "";
  return `- ${where} ${fieldClass}: ${shown(from)} → ${shown(to)}${share}`;
}

export function fieldLine(field: Field, plan: Plan): string {
  const [from, to] = [field.observed, valueAfter(field, plan)];
  const mover = field.class === "drifted" && field.manager !== undefined ? ` (set by ${code(field.manager)})` : "";
  return `- ${code(field.path)} ${field.class}: ${shown(previewOf(from, to))} → ${shown(previewOf(to, from))}${mover}`;
}

export function shown(preview: Preview): string {
  if (preview === null) return "_absent_";
  const text = "value" in preview ? printJson(preview.value) : preview.excerpt;
  return code(visible(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t"));
}

/** A code span: the one place where a host neither reads markup nor makes links, mentions or emoji. */
export function code(text: string): string {
  const line = shorten(text, MAX_TEXT_LENGTH).replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ");
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  return /^[` ]|[` ]$|^$/.test(line) ? `${fence} ${line} ${fence}` : fence + line + fence;
}

/** A sentence that may hold users' text. A backslash does not stop a mention, so each unusual word becomes code. */
export function prose(text: string): string {
  const words = shorten(text, MAX_TEXT_LENGTH).trim().split(/\s+/);
  const safe = words.map((word) =>
    word.replace(WORD, (_, open: string, core: string, close: string) =>
      PLAIN_WORD.test(core) ? word : open + code(core) + close,
    ),
  );
  // "1." at the start would open a list.
  return safe.join(" ").replace(/^(\d+)([.)])/, "$1\\$2");
}

export function link(label: string, url: string): string {
  return `[${label}](<${new URL(url).href}>)`;
}

/** As many whole blocks as fit in a pull request's comment. `ending` is told how many did not. */
export function fit(blocks: readonly string[], ending: (omitted: number) => string): string {
  let room = MAX_LENGTH - ending(blocks.length).length;
  const kept = blocks.filter((block) => (room -= block.length + 1) > 0);
  return `${[...kept, ending(blocks.length - kept.length)].join("\n")}\n`;
}
