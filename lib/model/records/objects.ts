import { z } from "zod";
import { healthSchema } from "../../kinds/health";
import { EVIDENCE } from "../../manifest/evidence";
import type { Json, JsonObject } from "../../manifest/json";
import { CAUSES, IMPACT_KINDS, PROBLEM_CODES, QUIET_CLASSES, TRIGGERING_CLASSES, type Plan } from "../../plan/types";
import { address, pageQuerySchema, timestamp, verdict } from "./common";
import { deployerOrOwn } from "./discovery";
import { hookPhaseSchema } from "./steps";

const json = z.unknown() as z.ZodType<Json>;
const wholeObject = (z.record(z.string(), json) as z.ZodType<JsonObject>).nullable();

const ownPlanSchema = z.object({
  verdict,
  verified: z.boolean(),
  fields: z.array(
    z.object({
      path: z.string(),
      observedPath: z.string().optional(),
      class: z.enum([...TRIGGERING_CLASSES, ...QUIET_CLASSES]),
      triggers: z.boolean(),
      reason: z.string(),
      observed: json.optional(),
      desired: json.optional(),
      predicted: json.optional(),
      manager: z.string().optional(),
      changedAt: timestamp.optional().describe("When `manager` last wrote to the object, perhaps to another field"),
      drift: z
        .object({
          firstSeenAt: timestamp,
          beganUnseen: z.boolean().describe("It was already there when Driftgate looked, so its start is not known"),
        })
        .optional()
        .describe("When this field was first seen to have drifted"),
      desiredUnknown: z.literal(true).optional().describe("Nobody knows what its deployer applied here"),
      reverts: z.literal(true).optional().describe("Writing it undoes something that was done in the cluster"),
      cause: z.enum(CAUSES).optional().describe("In a preview: `drift` if it differs without the change too"),
    }),
  ),
  impacts: z.array(z.object({ kind: z.enum(IMPACT_KINDS), message: z.string(), paths: z.array(z.string()) })),
  takesAlong: z
    .array(z.object({ kind: z.string(), namespace: z.string().nullable(), unlisted: z.literal(true).optional() }))
    .optional()
    .describe("What would be deleted with the object, if a policy has to know. `*` is any"),
  problems: z.array(
    z.object({
      severity: z.enum(["error", "warning"]),
      message: z.string(),
      path: z.string().optional(),
      code: z.enum(PROBLEM_CODES).optional(),
      source: z
        .string()
        .optional()
        .describe("For `held-elsewhere`, the source that has the object, if you may view it"),
    }),
  ),
  patch: z.array(
    z.union([
      z.object({ op: z.enum(["add", "replace", "test"]), path: z.string(), value: json }),
      z.object({ op: z.literal("remove"), path: z.string() }),
    ]),
  ),
  desired: wholeObject,
  observed: wholeObject,
  predicted: wholeObject,
  passwords: z
    .array(z.string())
    .optional()
    .describe("Fields whose schema says `format: password`, as JSON Pointers without list indexes"),
});

export const planSchema = ownPlanSchema.extend({
  replaces: ownPlanSchema
    .optional()
    .describe("For a create with a generated name: how it differs from the object that it takes over from"),
}) satisfies z.ZodType<Plan>;

export const derivedFromSchema = address
  .omit({ cluster: true })
  .extend({ id: z.string() })
  .nullable()
  .describe(
    "The Kustomization, HelmRelease, Application or ApplicationSet that deploys it. If set, it is only observed",
  );

export const objectRowSchema = z.object({
  id: z.string(),
  source: z.string(),
  revisionId: z.string().nullable().describe("Null at a gate, which has no revisions"),
  ...address.shape,
  verdict,
  reconciliationId: z.string().nullable(),
  summary: z.string().describe("One line that says why the object has this verdict"),
  file: z
    .string()
    .nullable()
    .describe("The file that it came from, within its repository or root. Null if it was pushed"),
  derivedFrom: derivedFromSchema,
  requester: z.string().nullable().describe("At a gate, the Kubernetes user whose writes these are"),
  hook: hookPhaseSchema.nullable().describe("For a hook that may run, when. Each revision has its own row for it"),
  note: z.string().nullable().describe("The manifest's driftgate.io/note annotation: a line for the reviewer"),
});
export type ObjectRow = z.infer<typeof objectRowSchema>;

export const listedObjectSchema = objectRowSchema.extend({
  health: healthSchema.nullable().describe("Null if the object is not watched"),
});
export type ListedObject = z.infer<typeof listedObjectSchema>;

export const objectSchema = listedObjectSchema.extend({
  plan: planSchema,
  plannedAt: timestamp,
});
export type TrackedObject = z.infer<typeof objectSchema>;

/** In a query string, `verdict` and `state` may be repeated. */
export const objectFilterSchema = z.object({
  source: z.string().optional(),
  cluster: z.string().optional(),
  namespace: z.string().optional(),
  group: z.string().optional(),
  kind: z.string().optional(),
  name: z.string().optional(),
  verdict: z.array(verdict).optional(),
  q: z.string().max(253).optional(),
});
export type ObjectFilter = z.infer<typeof objectFilterSchema>;

export const objectListFilterSchema = objectFilterSchema.extend({
  deployer: deployerOrOwn.optional(),
  evidence: z.enum(EVIDENCE).optional().describe("What a discovered object is compared with"),
});
export type ObjectListFilter = z.infer<typeof objectListFilterSchema>;

export const objectQuerySchema = pageQuerySchema.extend(objectListFilterSchema.shape);
export type ObjectQuery = z.infer<typeof objectQuerySchema>;

const facet = z.array(z.object({ value: z.string(), count: z.int() }));

/** Each facet is counted under every filter but its own. The namespace of cluster-scoped objects is "". */
export const objectFacetsSchema = z.object({
  total: z.int().describe("How many match every filter"),
  cluster: facet,
  source: facet,
  namespace: facet,
  kind: facet,
  verdict: facet,
});
export type ObjectFacets = z.infer<typeof objectFacetsSchema>;
