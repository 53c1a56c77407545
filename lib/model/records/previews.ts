import { z } from "zod";
import { CAUSES } from "../../plan/types";
import { groupedChangesSchema } from "../../report/group-schemas";
import { address, counts, flags, timestamp, verdict } from "./common";
import { derivedFromSchema, planSchema } from "./objects";
import { rulesSchema } from "./sources";

export const previewQuerySchema = z.strictObject({
  ref: z.string().min(1).max(250).optional().describe("A branch, tag or commit of a git source, in place of a body"),
});

const previewedRefSchema = z.object({
  name: z.string(),
  commit: z.string(),
  subject: z.string(),
  base: z.object({ name: z.string(), commit: z.string() }).describe("What it was merged into"),
});
export type PreviewedRef = z.infer<typeof previewedRefSchema>;

export const trialSchema = z.object({
  ref: previewedRefSchema.optional(),
  source: z.string(),
  cluster: z.string(),
  counts,
  flags,
  ...groupedChangesSchema.shape,
  objects: z
    .array(
      z.object({
        id: z.string(),
        ...address.shape,
        verdict,
        summary: z.string(),
        derivedFrom: derivedFromSchema.optional(),
        cause: z
          .enum(CAUSES)
          .optional()
          .describe("`drift` if it differs without the change too. Groups and impacts leave those out"),
        mayRun: z.literal(true).optional().describe("Set for a hook that the change may set off"),
        plan: planSchema,
      }),
    )
    .describe("All but those in sync. Groups name them by these ids"),
});
export type Trial = z.infer<typeof trialSchema>;

export const sourcePreviewSchema = trialSchema.extend({
  id: z.string(),
  namespaces: z.array(z.string()).nullable().describe("Those to which its maker was limited, if they were"),
  createdBy: z.string(),
  createdAt: timestamp,
  expiresAt: timestamp,
});
export type SourcePreview = z.infer<typeof sourcePreviewSchema>;

/** For each input. */
export const MAX_COMPARED_OBJECTS = 1000;
/** For the whole request. */
export const MAX_COMPARED_BYTES = 8 * 1024 * 1024;

export const compareSchema = z.strictObject({
  desired: z.string().describe(`YAML or JSON, with up to ${MAX_COMPARED_OBJECTS} objects`),
  observed: z.string().describe("The same objects as the cluster has them, best with their managedFields"),
  crd: z.string().optional().describe("CustomResourceDefinitions for the custom resources among them"),
  rules: z.union([rulesSchema, z.string()]).optional().describe("A list of rules, or that list as YAML"),
  adopt: z.array(z.string()).optional(),
  operator: z
    .string()
    .min(1)
    .max(128)
    .optional()
    .describe("The field manager of your own operator, which builds desired"),
});
export type CompareRequest = z.infer<typeof compareSchema>;

const loopCauseSchema = z.object({
  cause: z.enum(["contested", "unsteady", "reordered", "missing", "overwrites", "defaults", "spelling", "none"]),
  message: z.string(),
  paths: z.array(z.string()),
});
export type LoopCause = z.infer<typeof loopCauseSchema>;

export const compareResultSchema = z.object({
  items: z.array(planSchema),
  managers: z.array(z.string()).describe("The field managers of the observed objects"),
  loops: z.array(z.array(loopCauseSchema)).optional().describe("For each item, why the operator would keep writing it"),
});
export type CompareResult = z.infer<typeof compareResultSchema>;
