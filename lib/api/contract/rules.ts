import { z } from "zod";
import { expirySchema, ruleSchema } from "../../plan/rule";
import { remark } from "./common";
import { objectRowSchema } from "./objects";
import { planSchema } from "./plans";
import { rulesSchema } from "./sources";

export const sourceRulesSchema = z.object({
  rules: z.array(ruleSchema).describe("The source's `rules`, and then its `keptRules`. Expired ones stay listed"),
  declared: z.int().describe("How many of them, from the top, the next PUT of the source replaces"),
  version: z.string().describe("Changes whenever the rules do"),
});
export type SourceRules = z.infer<typeof sourceRulesSchema>;

export const rulesEditSchema = z.strictObject({
  rules: rulesSchema,
  version: z.string().describe("That of the rules which were edited"),
});
export type RulesEdit = z.infer<typeof rulesEditSchema>;

export const keepSchema = z.strictObject({
  objectId: z.string(),
  path: z.string().describe("A triggering field of the object's current plan"),
  scope: z.enum(["object", "kind", "manager"]),
});
export type KeepRequest = z.infer<typeof keepSchema>;

export const rulePreviewSchema = z.object({
  rule: ruleSchema,
  items: z.array(
    z.object({
      object: objectRowSchema,
      fields: planSchema.shape.fields.describe("Those that trigger now, and would not"),
      inSync: z.boolean().describe("Whether nothing else would trigger"),
    }),
  ),
});
export type RulePreview = z.infer<typeof rulePreviewSchema>;

export const newRuleSchema = z.strictObject({ rule: ruleSchema, reason: remark, expiresAt: expirySchema.optional() });
export type NewRule = z.infer<typeof newRuleSchema>;
