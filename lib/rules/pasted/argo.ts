import { z } from "zod";
import { printPath, type PatternStep } from "../../manifest/field-path";
import { pathOfPointer } from "../../manifest/patch";
import { literalGlob } from "../../text/glob";
import { checkedText, parsedText, type Rule } from "../rule";

const glob = checkedText((text) => {
  const [unsupported] = /[[{]/.exec(text) ?? [];
  if (unsupported) throw new SyntaxError(`The glob ${JSON.stringify(text)} has \`${unsupported}\`. Use only * and ?`);
});

/** An entry of Argo CD's `ignoreDifferences`, as rules. */
export const argoEntrySchema = z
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
    return parts.map((part) => ({ match, ...part, compare: "ignore" }));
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
