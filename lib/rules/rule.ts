import { z } from "zod";
import { parsePattern } from "../manifest/field-path";
import { groupOf, refOf, type KubeObject } from "../manifest/identity";
import { get, isObject, textAt, type Json } from "../manifest/json";
import { maskFor } from "../manifest/secret";
import { fitsGlob } from "../text/glob";

/** A short text, read by a function that throws a SyntaxError at what it does not take. */
export function parsedText<Value>(parse: (text: string) => Value): z.ZodType<Value, string> {
  return z
    .string()
    .max(1024)
    .transform((text, context) => {
      try {
        return parse(text);
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        context.addIssue({ code: "custom", message: error.message });
        return z.NEVER;
      }
    });
}

/** The same check, which leaves the text as it is. */
export function checkedText(parse: (text: string) => unknown): z.ZodString {
  const parsed = parsedText(parse);
  return z.string().superRefine((text, context) => {
    for (const { message } of parsed.safeParse(text).error?.issues ?? []) context.addIssue({ code: "custom", message });
  });
}

/** Without `values`, it asks only whether the key is there. */
interface Requirement {
  key: string;
  values?: string[];
  negated: boolean;
}

const REQUIREMENT =
  /^(?:!\s*(?<absent>[\w./-]+)|(?<key>[\w./-]+)(?:\s*(?<operator>==?|!=)\s*(?<value>[\w.-]*)|\s+(?<set>in|notin)\s*\((?<values>[\w.,\s-]*)\))?)$/;

/** Reads a selector as `kubectl -l` takes it. Throws a SyntaxError. */
export function parseSelector(text: string): Requirement[] {
  if (text.trim() === "") return [];
  return text.split(/,(?![^()]*\))/).map((part) => {
    const groups: Partial<Record<string, string>> | undefined = REQUIREMENT.exec(part.trim())?.groups;
    if (!groups) {
      const forms = "a=b, a!=b, a in (b,c), a notin (b,c), a or !a";
      throw new SyntaxError(`${JSON.stringify(part.trim())} is not a selector. Use ${forms}`);
    }
    const { absent, key = absent ?? "", operator, value, set, values = value } = groups;
    const negated = absent !== undefined || operator === "!=" || set === "notin";
    return { key, values: values?.split(",").map((one) => one.trim()), negated };
  });
}

export function fitsSelector(selector: string, labels: Json | undefined): boolean {
  return parseSelector(selector).every(({ key, values, negated }) => {
    const value = textAt(labels, key);
    return (value !== undefined && (values?.includes(value) ?? true)) !== negated;
  });
}

const path = checkedText(parsePattern);
const selector = checkedText(parseSelector);
const glob = z.string().max(1024);
const globs = z.union([glob, z.array(glob).min(1).max(64)]);
/** Not `z.record`, which drops the key `__proto__`, and so would widen a rule in silence. */
const texts = z
  .unknown()
  .refine(
    (value) => isObject(value) && Object.values(value).every((text) => typeof text === "string"),
    "Expected a map whose values are text",
  )
  .meta({ type: "object", additionalProperties: { type: "string" } }) as z.ZodType<Record<string, string>>;

export const expirySchema = z.iso.datetime({ offset: true });

const common = {
  match: z
    .strictObject({
      group: globs,
      version: globs,
      kind: globs,
      namespace: globs,
      name: globs,
      labels: texts,
      labelSelector: selector,
      annotationSelector: selector,
    })
    .partial()
    .optional(),
  paths: z.array(path).min(1),
  reason: z.string().max(4000).optional(),
  // Not `by`, which is a one-of rule's discriminator.
  createdBy: z.string().optional(),
  createdAt: z.iso.datetime().optional(),
  expiresAt: expirySchema.optional(),
};

const managers = z.array(z.string()).min(1).optional();
const json = z.unknown() as z.ZodType<Json>;

export const ruleSchema = z.discriminatedUnion("compare", [
  z
    .strictObject({
      ...common,
      compare: z.literal("ignore"),
      paths: common.paths.optional(),
      managers,
    })
    .refine((rule) => rule.paths ?? rule.managers, "An ignore rule needs paths or managers"),
  z
    .strictObject({
      ...common,
      compare: z.literal("keep"),
      paths: common.paths.optional(),
      managers,
      value: json.optional().describe("The only live value that stands. Null is a missing field"),
      insteadOf: json.optional().describe("The manifest's value for as long as `value` stands. Null is none"),
    })
    .refine((rule) => rule.paths ?? rule.managers, "A keep rule needs paths or managers")
    .refine((rule) => rule.value === undefined || rule.paths, "A keep rule with a value needs paths")
    .refine((rule) => rule.insteadOf === undefined || rule.value !== undefined, "insteadOf needs a value"),
  z.strictObject({ ...common, compare: z.enum(["ride-along", "exact", "if-set", "quantity", "immutable"]) }),
  z.strictObject({
    ...common,
    compare: z.literal("default"),
    value: z.unknown().refine((value) => value !== undefined, "A default rule needs a value") as z.ZodType<Json>,
  }),
  z.strictObject({
    ...common,
    compare: z.literal("one-of"),
    by: z.string(),
    members: texts,
  }),
]);

export type Rule = z.infer<typeof ruleSchema>;

/** When a rule stops applying, in milliseconds since the epoch. */
export function expiryOf({ expiresAt }: Rule): number {
  return expiresAt === undefined ? Infinity : Date.parse(expiresAt);
}

export function ruleApplies({ match = {} }: Rule, object: KubeObject): boolean {
  const { apiVersion, kind, namespace, name } = refOf(object);
  const actual = { group: groupOf(apiVersion), version: apiVersion.split("/").at(-1), kind, namespace, name };
  const fits = (part: keyof typeof actual): boolean =>
    match[part] === undefined || [match[part]].flat().some((one) => fitsGlob(one, actual[part] ?? ""));
  // As they are shown, so that a selector cannot test a guess at a masked value.
  const shown = (map: string): Json => maskFor([object])(["metadata", map], get(object.metadata, map) ?? null);
  const { labels = {}, labelSelector, annotationSelector } = match;
  return (
    (["group", "version", "kind", "namespace", "name"] as const).every(fits) &&
    Object.entries(labels).every(([key, value]) => textAt(shown("labels"), key) === value) &&
    (!labelSelector || fitsSelector(labelSelector, shown("labels"))) &&
    (!annotationSelector || fitsSelector(annotationSelector, shown("annotations")))
  );
}
