import { Option } from "commander";
import { structuredPatch } from "diff";
import { describeRef } from "../manifest/identity";
import type { Json } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { printYaml } from "../manifest/yaml";
import { replacedName, type Plan } from "../plan/types";
import { countsOfChange, describeFolded, ownPart } from "../report/causes";
import { previewOf } from "../report/group-preview";
import { valueAfter } from "../report/group-summary";
import { isChange, tallyOf, trialMarkdown, type ReportedTrial } from "../report/trial";
import { escapeUnseen } from "../text/visible";
import { hasColour, print } from "./terminal";

const FORMATS = ["text", "json", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

const STYLES = { plain: 0, heading: 1, removed: 31, added: 32, warning: 33 };
export type Line = [style: keyof typeof STYLES, text: string];

/** Past this, comparing two texts takes long and reads no better than showing both. */
const MAX_EDITS = 2000;

export function outputOption(description: string): Option {
  return new Option("-o, --output <format>", description).choices(FORMATS);
}

export function printTrial(trial: ReportedTrial, format: Format, url?: string): Promise<void> {
  if (format === "text") return print(diffText(trial, hasColour()));
  // The escapes are JSON's own, so values survive them.
  return print(
    escapeUnseen(
      format === "json" ? `${printJson({ ...trial, ...(url && { url }) }, 2)}\n` : trialMarkdown(trial, url),
    ),
  );
}

/** Each distinct change once, under the objects that make it, the riskiest first. */
function diffText(trial: ReportedTrial, colour: boolean): string {
  const { groups, impacts, flags } = trial;
  const objects = trial.objects.filter(({ cause }) => cause !== "drift");
  const folded = trial.objects.length - objects.length;
  const byId = new Map(objects.map((object) => [object.id, object]));
  const changes = groups
    .flatMap(({ verdict, variants }) => (verdict === "create" ? variants.flat().map((id) => [id]) : variants))
    .map((ids) => ids.flatMap((id) => byId.get(id) ?? []));
  const others = objects.filter(({ verdict }) => !isChange(verdict)).map((object) => [object]);
  const lines = [...changes, ...others].flatMap((twins): Line[] => [
    ...twins.map((object): Line => ["heading", `${object.verdict} ${describeRef(object)}`]),
    ...(twins[0] ? planLines(ownPart(twins[0].plan)) : []),
    ["plain", ""],
  ]);
  lines.push(...flags.map(({ message }): Line => ["warning", message]));
  if (folded > 0) lines.push(["plain", `${describeFolded(folded)}. See them with -o json, or on the page.`]);
  lines.push(["heading", [tallyOf(countsOfChange(trial)), ...impacts.map(({ message }) => message)].join("; ")]);
  return styled(lines, colour);
}

export function styled(lines: readonly Line[], colour: boolean): string {
  return lines
    .map(([style, text]) => {
      const safe = escapeUnseen(text).replaceAll("\n", "\\n");
      return colour && style !== "plain" ? `\x1b[${STYLES[style]}m${safe}\x1b[0m\n` : `${safe}\n`;
    })
    .join("");
}

export function planLines(whole: Plan, impactLabel = "Impact"): Line[] {
  const plan = { ...whole, ...whole.replaces, impacts: whole.impacts, problems: whole.problems };
  // A new object is printed whole, which says all that its fields would.
  const written =
    plan.verdict === "create" ? [] : plan.fields.filter((field) => field.triggers || field.class === "ride-along");
  return [
    ...(whole.replaces ? [["plain", `  It replaces ${replacedName(whole) ?? ""}.`] satisfies Line] : []),
    ...(plan.verdict === "create" ? side("+", plan.desired) : []),
    ...written.flatMap((field): Line[] => [
      ["plain", `  ${field.path} (${field.class}): ${field.reason}`],
      ...valueLines(field.observed, valueAfter(field, plan)),
    ]),
    ...plan.impacts.map(({ message }): Line => ["warning", `  ${impactLabel}: ${message}`]),
    ...plan.problems.map(({ severity, message }): Line =>
      severity === "error" ? ["removed", `  Error: ${message}`] : ["warning", `  Warning: ${message}`],
    ),
  ];
}

function valueLines(from: Json | undefined, to: Json | undefined): Line[] {
  if (typeof from !== "string" || typeof to !== "string") return [...side("-", from), ...side("+", to)];
  if (!(from + to).includes("\n")) return [...side("-", excerptOf(from, to)), ...side("+", excerptOf(to, from))];
  // Otherwise a last line would count as changed whenever another came to follow it.
  const end = from.endsWith("\n") || to.endsWith("\n") ? "" : "\n";
  const patch = structuredPatch("", "", from + end, to + end, "", "", { context: 2, maxEditLength: MAX_EDITS });
  if (!patch?.hunks.length) return [...side("-", from), ...side("+", to)];
  return patch.hunks.flatMap(({ oldStart, lines }): Line[] => [
    ["plain", `    @@ line ${oldStart}`],
    ...lines.map((line) => marked(line.charAt(0), line.slice(1))),
  ]);
}

function excerptOf(text: string, other: string): string {
  const preview = previewOf(text, other);
  return preview && "excerpt" in preview && preview.complete ? preview.excerpt : text;
}

/** One line is quoted, so that its type and its spaces show. Anything longer reads as it would in a manifest. */
function side(sign: string, value: Json | undefined): Line[] {
  if (value === undefined) return [];
  const isLong = typeof value === "string" ? value.includes("\n") : typeof value === "object";
  const text = isLong ? printYaml(value).replace(/\n$/, "") : printJson(value);
  return text.split("\n").map((line) => marked(sign, line));
}

function marked(sign: string, text: string): Line {
  if (sign === "-") return ["removed", `    - ${text}`];
  return [sign === "+" ? "added" : "plain", `    ${sign} ${text}`];
}
