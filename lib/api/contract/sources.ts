import { z } from "zod";
import { ruleSchema } from "../../plan/rule";
import { counts } from "./common";

export const MAX_RULES = 1000;
export const rulesSchema = z.array(ruleSchema).max(MAX_RULES);

export const sourceNameSchema = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?$/, "Use up to 63 lower-case letters, digits, dots and hyphens");

export const sourceSettingsSchema = z.strictObject({
  type: z.literal("push"),
  cluster: z.string().optional(),
  namespace: z.string().optional(),
  rules: rulesSchema.default([]),
  adopt: z.array(z.string()).default([]),
  prune: z.boolean().default(false),
});
export type SourceSettings = z.infer<typeof sourceSettingsSchema>;

export const sourceSchema = sourceSettingsSchema.extend({
  name: z.string(),
  cluster: z.string(),
  keptRules: rulesSchema.describe(
    "Rules that people have added. They apply after `rules`, and outlast a PUT of the source",
  ),
  revisionId: z.string().nullable(),
  counts,
  lastError: z.string().nullable(),
});
export type Source = z.infer<typeof sourceSchema>;

export const pushResultSchema = z.object({ revisionId: z.string(), url: z.string(), counts });
export type PushResult = z.infer<typeof pushResultSchema>;
