import { z } from "zod";
import { groupOf, refOf, type KubeObject } from "../manifest/identity";
import { textAt, type Json } from "../manifest/json";
import { parsePattern } from "./field-path";

const path = z
  .string()
  .max(1024)
  .superRefine((text, context) => {
    try {
      parsePattern(text);
    } catch (error) {
      context.addIssue({ code: "custom", message: (error as SyntaxError).message });
    }
  });

export const expirySchema = z.iso.datetime({ offset: true });

const common = {
  match: z
    .strictObject({
      group: z.string(),
      kind: z.string(),
      namespace: z.string(),
      name: z.string(),
      labels: z.record(z.string(), z.string()),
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

export const ruleSchema = z.discriminatedUnion("compare", [
  z
    .strictObject({
      ...common,
      compare: z.literal("ignore"),
      paths: common.paths.optional(),
      managers: z.array(z.string()).min(1).optional(),
    })
    .refine((rule) => rule.paths ?? rule.managers, "An ignore rule needs paths or managers"),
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
    members: z.record(z.string(), z.string()),
  }),
]);

export type Rule = z.infer<typeof ruleSchema>;

/** When a rule stops applying, in milliseconds since the epoch. */
export function expiryOf({ expiresAt }: Rule): number {
  return expiresAt === undefined ? Infinity : Date.parse(expiresAt);
}

export function ruleApplies({ match = {} }: Rule, object: KubeObject): boolean {
  const { kind, namespace, name } = refOf(object);
  const actual = { group: groupOf(object.apiVersion), kind, namespace, name };
  return (
    (["group", "kind", "namespace", "name"] as const).every((part) =>
      [undefined, actual[part]].includes(match[part]),
    ) && Object.entries(match.labels ?? {}).every(([key, value]) => textAt(object.metadata, "labels", key) === value)
  );
}
