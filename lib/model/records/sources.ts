import { z } from "zod";
import { MAX_RULES, ruleListSchema } from "../../rules/pasted/rule-list";
import { expirySchema, ruleSchema } from "../../rules/rule";
import type { WithManifests } from "../source-types";
import { address, counts, flags, pageQuerySchema, remark, timestamp, verdict } from "./common";
import { deployerOrOwn, discoveredShape } from "./discovery";
import { chartShape, directoryShape, gitShape, RENDERERS } from "./fetching";
import { gateShape } from "./gates";
import { objectRowSchema, planSchema } from "./objects";
import { revisionOriginSchema } from "./origins";
import { reachShape } from "./reach";

export { MAX_RULES };
export const rulesSchema = ruleListSchema.pipe(z.array(ruleSchema).max(MAX_RULES));

export const sourceNameSchema = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?$/, "Use up to 63 lower-case letters, digits, dots and hyphens");

const common = {
  cluster: z.string().optional().describe("May be left out when there is one"),
  namespace: z.string().optional().describe("For objects that name none"),
  rules: rulesSchema.default([]),
  adopt: z.array(z.string()).default([]).describe("Field managers whose fields count as this source's own"),
  prune: z.boolean().default(false).describe("Propose to delete objects that leave the source"),
  mode: z.enum(["apply", "observe"]).default("apply").describe("`observe` reports drift, and never writes"),
  stepTimeoutSeconds: z
    .int()
    .min(1)
    .max(7 * 24 * 3600)
    .optional()
    .describe("How long a hook may run, and a wait for health may last. 600 unless given"),
  ...reachShape,
};

const push = z.strictObject({ type: z.literal("push"), ...common });
const directory = z.strictObject({ ...directoryShape, ...common });
const git = z.strictObject({ ...gitShape, ...common });
const chart = z.strictObject({ ...chartShape, ...common });
const gate = z.strictObject({ ...gateShape, cluster: common.cluster, rules: common.rules });
const discovered = z.strictObject({ ...discoveredShape, ...common });

type With<Kind extends z.ZodObject, More extends z.ZodRawShape> = z.ZodObject<
  z.core.util.Extend<Kind["shape"], z.core.util.Writeable<More>>,
  z.core.$strict
>;

/** A source's settings, with more keys beside them. */
export function sourceSettingsWith<More extends z.ZodRawShape>(
  more: More,
): z.ZodDiscriminatedUnion<
  [
    With<typeof push, More>,
    With<typeof directory, More>,
    With<typeof git, More>,
    With<typeof chart, More>,
    With<typeof gate, More>,
    With<typeof discovered, More>,
  ],
  "type"
> {
  return z.discriminatedUnion("type", [
    push.extend(more),
    directory.extend(more),
    git.extend(more),
    chart.extend(more),
    gate.extend(more),
    discovered.extend(more),
  ]);
}

export const sourceSettingsSchema = sourceSettingsWith({});
export type SourceSettings = z.infer<typeof sourceSettingsSchema>;
export type GateSettings = Extract<SourceSettings, { type: "gate" }>;
export type DiscoveredSettings = Extract<SourceSettings, { type: "discovered" }>;
/** Of a source whose manifests the server gets for itself. */
export type FetchedSettings = Extract<SourceSettings, WithManifests<"fetched">>;

const stateSchema = z.object({
  name: z.string(),
  cluster: z.string(),
  keptRules: rulesSchema.describe(
    "Rules that people have added. They apply after `rules`, and outlast a PUT of the source",
  ),
  declaredIn: z.string().nullable().describe("The file that declares it. Only that file can change its settings"),
  revisionId: z.string().nullable(),
  checkedAt: timestamp.nullable().describe("When its folder or repository was last looked at"),
  lastError: z.string().nullable(),
});
export type SourceState = z.infer<typeof stateSchema>;

export const sourceSchema = sourceSettingsWith({
  ...stateSchema.shape,
  counts,
  edition: z.string().optional().describe("Stands for its settings. Only those who may change them get it"),
  rolledBackTo: z
    .string()
    .optional()
    .describe("The revision that it went back to. It is behind its repository until its own objects next change"),
  partial: z
    .boolean()
    .optional()
    .describe("The caller may view only a part of it, so its settings name only their namespaces"),
});
export type Source = z.infer<typeof sourceSchema>;

export const SOURCE_STATES = ["out-of-sync", "failing"] as const;

const sourceFilterSchema = z.object({
  state: z.enum(SOURCE_STATES).optional().describe("Those with an object that is out of sync, or with an error"),
  deployer: deployerOrOwn.optional(),
  q: z.string().max(253).optional().describe("Words in the name"),
});
export type SourceFilter = z.infer<typeof sourceFilterSchema>;

export const sourceQuerySchema = pageQuerySchema.extend(sourceFilterSchema.shape);
export type SourceQuery = z.infer<typeof sourceQuerySchema>;

export const putSourceQuerySchema = z.object({
  edition: z
    .string()
    .max(64)
    .optional()
    .describe("Save only if the source still has this one. `none` if it must be new"),
});

export const pushResultSchema = z.object({ revisionId: z.string(), url: z.string(), counts, flags });
export type PushResult = z.infer<typeof pushResultSchema>;

export const MAX_PREVIEWED = 200;

export const progressQuerySchema = z.object({ cluster: common.cluster });
export const progressSchema = z.object({ steps: z.array(z.string()).describe("In order. The last is under way") });

export const settingsPreviewSchema = z.object({
  origin: revisionOriginSchema,
  suggestedRenderer: z.enum(RENDERERS).optional().describe("The one that shows most of what the folder deploys"),
  counts,
  flags,
  objects: z
    .array(address.omit({ cluster: true }).extend({ file: z.string().nullable(), verdict, summary: z.string() }))
    .describe(`The first ${MAX_PREVIEWED} that are not in sync`),
});
export type SettingsPreview = z.infer<typeof settingsPreviewSchema>;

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
  scope: z
    .enum(["object", "field", "kind", "manager"])
    .describe("This value, any value in this object, any in this kind, or all that the field's manager writes"),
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
