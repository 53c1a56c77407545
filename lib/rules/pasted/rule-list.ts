import { z } from "zod";
import { printPath, type PatternStep } from "../../manifest/field-path";
import { get, isObject, listAt, type Json } from "../../manifest/json";
import { pathOfPointer } from "../../manifest/patch";
import { literalGlob } from "../../text/glob";
import { checkedText, parsedText, parseSelector, ruleSchema, type Rule } from "../rule";

const glob = checkedText((text) => {
  const [unsupported] = /[[{]/.exec(text) ?? [];
  if (unsupported) throw new SyntaxError(`The glob ${JSON.stringify(text)} has \`${unsupported}\`. Use only * and ?`);
});

/** An entry of Argo CD's `ignoreDifferences`, as rules. It excuses drift there, and a sync still writes the manifest. */
const argoEntrySchema = z
  .strictObject({
    group: glob.default(""),
    kind: glob.min(1),
    name: z.string().optional(),
    namespace: z.string().optional(),
    jsonPointers: z.array(parsedText(pathOfPointer)).default([]),
    jqPathExpressions: z.array(parsedText(pathOfJq)).default([]),
    managedFieldsManagers: z.array(z.string()).default([]),
  })
  .refine(
    (entry) => entry.jsonPointers.length + entry.jqPathExpressions.length + entry.managedFieldsManagers.length > 0,
    "An Argo CD entry needs jsonPointers, jqPathExpressions or managedFieldsManagers",
  )
  .transform(({ group, kind, name, namespace, managedFieldsManagers: managers, ...entry }): Rule[] => {
    const match = {
      group,
      kind,
      ...(namespace && { namespace: literalGlob(namespace) }),
      ...(name && { name: literalGlob(name) }),
    };
    const paths = [...entry.jsonPointers, ...entry.jqPathExpressions];
    // Argo CD ignores a field for either reason, and one rule with both would need both.
    const parts = [...(paths.length > 0 ? [{ paths }] : []), ...(managers.length > 0 ? [{ managers }] : [])];
    return parts.map((part) => ({ match, ...part, compare: "keep" }));
  });

const NAME = String.raw`[A-Za-z_]\w*`;
/** Only JSON's escapes: jq's `\(…)` runs an expression. */
const TEXT = String.raw`"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;
const TEST = String.raw`\.(${NAME}|${TEXT})\s*==\s*(${TEXT}|-?\d+|true|false)`;
const STEP = new RegExp(
  String.raw`(?:\s*\|\s*(?=\.))?(?:\.(?<name>${NAME}|${TEXT})|\.?\[\s*(?:(?<quoted>${TEXT})\s*|(?<index>\d{1,15})\s*)?\])\??` +
    String.raw`|\s*\|\s*select\s*\(\s*(?<tests>${TEST}(?:\s+and\s+${TEST})*)\s*\)`,
  "yu",
);

/** A jq expression that only walks and selects, as a rule's path. Throws a SyntaxError that names anything else. */
export function pathOfJq(expression: string): string {
  const text = expression.trim();
  if (!text.startsWith(".")) throw refusal(text, 0);
  const steps: PatternStep[] = [];
  for (let offset = 0; offset < text.length; offset = STEP.lastIndex) {
    STEP.lastIndex = offset;
    const groups: Partial<Record<string, string>> | undefined = STEP.exec(text)?.groups;
    if (!groups) throw refusal(text, offset);
    const { quoted, name = quoted, index, tests } = groups;
    if (name !== undefined) steps.push({ field: unquoted(name) });
    else if (index !== undefined) steps.push({ index: Number(index) });
    else if (tests === undefined) steps.push({ any: "item" });
    else {
      const [last, key] = [steps.pop(), keyOf(tests)];
      if (!last || !("any" in last) || !key) throw refusal(text, offset);
      steps.push({ key });
    }
  }
  return printPath(steps);
}

/** Null if a field is tested twice, which one key cannot say. */
function keyOf(tests: string): Record<string, string> | null {
  const pairs = [...tests.matchAll(new RegExp(TEST, "gu"))];
  const key = Object.fromEntries(pairs.map(([, name = "", value = ""]) => [unquoted(name), unquoted(value)]));
  return Object.keys(key).length === pairs.length ? key : null;
}

function unquoted(text: string): string {
  return text.startsWith('"') ? (JSON.parse(text) as string) : text;
}

function refusal(text: string, offset: number): SyntaxError {
  const rest = text.slice(offset).replace(/^\s*\|?\s*/, "") || text;
  return new SyntaxError(`The jq \`${rest}\` is not supported. Use the form .a.b[] | select(.name == "x") | .c`);
}

const selector = checkedText(parseSelector);
const regex = parsedText((text) => {
  const globs = globsOfRegex(text);
  return globs.length === 1 ? globs[0] : globs;
});

/** An entry of Flux's `ignore` list, as a rule. */
const fluxEntrySchema = z
  .strictObject({
    paths: z.array(parsedText(pathOfPointer)).min(1),
    target: z
      .strictObject({
        ...{ group: regex, version: regex, kind: regex, name: regex, namespace: regex },
        ...{ labelSelector: selector, annotationSelector: selector },
      })
      .partial()
      .optional(),
  })
  .transform(({ paths, target = {} }): Rule[] => {
    // To Flux an empty part fits anything, even as a group.
    const parts = Object.entries(target).filter(([, value]) => value !== "");
    return [{ ...(parts.length > 0 && { match: Object.fromEntries(parts) }), paths, compare: "keep" }];
  });

const MAX_ALTERNATIVES = 64;
const WILDCARDS: Partial<Record<string, string>> = { ".*": "*", ".+": "?*", ".": "?" };

/**
 * The globs that together fit just what a whole-text regular expression does. The expression itself is never run.
 * Throws a SyntaxError that names any part that globs cannot say.
 */
export function globsOfRegex(regex: string): string[] {
  const tokens = regex.replace(/^\^|(?<!\\)\$$/g, "").match(/\(\?:|\.[*+]|\\?./gs) ?? [];
  const refuse = (what: string): never => {
    const supported = "Use text, ., .*, .+ and alternatives such as (a|b)";
    throw new SyntaxError(`The regular expression ${JSON.stringify(regex)} has ${what}. ${supported}`);
  };

  function alternatives(): string[] {
    const done: string[] = [];
    let globs = [""];
    while (tokens.length > 0 && tokens[0] !== ")") {
      const token = tokens.shift() ?? "";
      if (token === "|") done.push(...globs);
      const endings = token === "|" ? null : globsOf(token);
      globs = endings ? globs.flatMap((glob) => endings.map((ending) => glob + ending)) : [""];
      if (done.length + globs.length > MAX_ALTERNATIVES) refuse(`more than ${MAX_ALTERNATIVES} alternatives`);
    }
    return [...done, ...globs];
  }

  function globsOf(token: string): string[] {
    if (token.startsWith("(")) {
      const inner = alternatives();
      return tokens.shift() === ")" ? inner : refuse("an unclosed (");
    }
    if (/^([*+?[\]{}^$\\]|\\\w)$/.test(token)) refuse(`\`${token}\`, which is not supported`);
    return [WILDCARDS[token] ?? literalGlob(token.slice(-1))];
  }

  const globs = alternatives();
  return tokens.length === 0 ? globs : refuse("an unopened )");
}

/** Where Argo CD and Flux keep their lists, for a paste that includes the keys above one. */
const BLOCKS = [["ignoreDifferences"], ["ignore"], ["driftDetection", "ignore"]].flatMap((keys) => [
  keys,
  ["spec", ...keys],
]);
const ARGO_KEYS = ["jsonPointers", "jqPathExpressions", "managedFieldsManagers"];

export const MAX_RULES = 1000;

const { anyOf } = z.toJSONSchema(z.union([ruleSchema, argoEntrySchema, fluxEntrySchema]), { io: "input" });

/**
 * Driftgate's rules, Argo CD's and Flux's in any mix, read as Driftgate's. Each entry is held to the one form that
 * it resembles, where a union would report it as failing all three.
 */
export const ruleListSchema = z
  .unknown()
  .meta({ type: ["array", "object"], items: { anyOf } })
  .transform((value, context) => {
    let entries = 0;
    function read(entry: Json, path: PropertyKey[]): Rule[] {
      if (++entries > MAX_RULES) return [];
      const result = formOf(entry).safeParse(entry);
      for (const issue of result.error?.issues ?? [])
        context.addIssue({ ...issue, path: [...path, ...issue.path], continue: true });
      return [result.data ?? []].flat();
    }
    function readBlock(block: Json, path: PropertyKey[]): Rule[] | undefined {
      const keys = BLOCKS.find((candidate) => Array.isArray(get(block, ...candidate)));
      if (!keys || get(block, "compare") !== undefined) return undefined;
      return listAt(block, ...keys).flatMap((entry, index) => read(entry, [...path, ...keys, index]));
    }
    const list = value as Json;
    const rules = Array.isArray(list)
      ? list.flatMap((entry, index) => readBlock(entry, [index]) ?? read(entry, [index]))
      : readBlock(list, []);
    if (entries > MAX_RULES)
      context.issues.unshift({ code: "custom", message: "Give up to 1,000 rules", input: value });
    return rules ?? value;
  });

function formOf(entry: Json): z.ZodType<Rule | Rule[]> {
  if (!isObject(entry) || "compare" in entry) return ruleSchema;
  if (ARGO_KEYS.some((key) => key in entry)) return argoEntrySchema;
  const hasPointer = listAt(entry, "paths").some((path) => typeof path === "string" && /^(\/|$)/.test(path));
  if (hasPointer || "target" in entry) return fluxEntrySchema;
  return "kind" in entry ? argoEntrySchema : ruleSchema;
}
