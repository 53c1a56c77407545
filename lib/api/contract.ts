import { z } from "zod";
import type { Json, JsonObject } from "../manifest/json";
import { QUIET_CLASSES, TRIGGERING_CLASSES, VERDICTS, type Plan } from "../plan/plan";
import { ruleSchema } from "../plan/rule";

const json = z.unknown() as z.ZodType<Json>;
const wholeObject = (z.record(z.string(), json) as z.ZodType<JsonObject>).nullable();
const timestamp = z.iso.datetime();
const verdict = z.enum(VERDICTS);
const counts = z.record(verdict, z.int());
const comment = z.string().max(4000).optional();

export const planSchema = z.object({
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
      changedAt: timestamp.optional(),
    }),
  ),
  impacts: z.array(z.object({ kind: z.string(), message: z.string(), paths: z.array(z.string()) })),
  problems: z.array(
    z.object({ severity: z.enum(["error", "warning"]), message: z.string(), path: z.string().optional() }),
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
}) satisfies z.ZodType<Plan>;

export const sourceNameSchema = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?$/, "Use up to 63 lower-case letters, digits, dots and hyphens");

export const sourceSettingsSchema = z.strictObject({
  type: z.literal("push"),
  cluster: z.string().optional(),
  namespace: z.string().optional(),
  rules: z.array(ruleSchema).max(1000).default([]),
  adopt: z.array(z.string()).default([]),
  prune: z.boolean().default(false),
});
export type SourceSettings = z.infer<typeof sourceSettingsSchema>;

export const sourceSchema = sourceSettingsSchema.extend({
  name: z.string(),
  cluster: z.string(),
  revisionId: z.string().nullable(),
  counts,
  lastError: z.string().nullable(),
});
export type Source = z.infer<typeof sourceSchema>;

export const pushResultSchema = z.object({ revisionId: z.string(), url: z.string(), counts });
export type PushResult = z.infer<typeof pushResultSchema>;

export const objectRowSchema = z.object({
  id: z.string(),
  source: z.string(),
  revisionId: z.string(),
  cluster: z.string(),
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().nullable(),
  name: z.string(),
  verdict,
  reconciliationId: z.string().nullable(),
  summary: z.string().describe("One line that says why the object has this verdict"),
  note: z.string().nullable().describe("The manifest's driftgate.io/note annotation: a line for the reviewer"),
});
export type ObjectRow = z.infer<typeof objectRowSchema>;

export const objectSchema = objectRowSchema.extend({ plan: planSchema, plannedAt: timestamp });
export type TrackedObject = z.infer<typeof objectSchema>;

export const OPEN_STATES = ["pending", "approved", "applying", "failed", "rejected"] as const;
export const CLOSED_STATES = ["applied", "superseded", "resolved", "withdrawn"] as const;
const state = z.enum([...OPEN_STATES, ...CLOSED_STATES]);
export type ReconciliationState = z.infer<typeof state>;

export const reconciliationRowSchema = z.object({
  id: z.string(),
  state,
  digest: z.string(),
  object: objectRowSchema.describe("The object as it is now"),
  verdict: verdict.describe("The frozen plan's verdict"),
  summary: z.string().describe("The frozen plan in one line"),
  impacts: planSchema.shape.impacts,
  successorId: z.string().nullable(),
  message: z.string().nullable().describe("Why it failed, or what an approved one is waiting for"),
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type ReconciliationRow = z.infer<typeof reconciliationRowSchema>;

export const reconciliationSchema = reconciliationRowSchema.extend({
  plan: planSchema,
  decisions: z.array(
    z.object({ by: z.string(), decision: z.enum(["approve", "reject", "reopen"]), at: timestamp, comment }),
  ),
});
export type Reconciliation = z.infer<typeof reconciliationSchema>;
export type DecisionKind = Reconciliation["decisions"][number]["decision"];

export const decisionSchema = z.strictObject({ digest: z.string(), comment, confirm: z.string().optional() });
export type DecisionRequest = z.infer<typeof decisionSchema>;

export const batchSchema = z.strictObject({
  items: z.array(z.strictObject({ id: z.string(), digest: z.string(), confirm: z.string().optional() })).max(100_000),
  comment,
});
export type BatchRequest = z.infer<typeof batchSchema>;

/** RFC 9457. `successorId` comes with the code `stale-digest`. */
export const problemSchema = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  successorId: z.string().nullable().optional(),
});
export type ProblemDocument = z.infer<typeof problemSchema>;

export const batchResultSchema = z.object({
  items: z.array(z.union([z.object({ id: z.string(), state }), z.object({ id: z.string(), problem: problemSchema })])),
});
export type BatchResult = z.infer<typeof batchResultSchema>;

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().optional(),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** In a query string, `verdict` and `state` may be repeated. */
export const objectQuerySchema = pageQuerySchema.extend({
  source: z.string().optional(),
  cluster: z.string().optional(),
  namespace: z.string().optional(),
  group: z.string().optional(),
  kind: z.string().optional(),
  name: z.string().optional(),
  verdict: z.array(verdict).optional(),
  q: z.string().max(253).optional(),
});
export type ObjectQuery = z.infer<typeof objectQuerySchema>;

export const reconciliationQuerySchema = objectQuerySchema.extend({
  state: z.array(state).optional(),
  order: z.enum(["oldest", "newest"]).optional().describe("By when they were opened: oldest first unless given"),
});
export type ReconciliationQuery = z.infer<typeof reconciliationQuerySchema>;

export const overviewSchema = z.object({
  verdicts: counts,
  states: z.record(z.enum(OPEN_STATES), z.int()),
  clusters: z.array(z.object({ name: z.string(), problem: z.string().nullable() })),
});
export type Overview = z.infer<typeof overviewSchema>;

export const TOPICS = ["sources", "objects", "reconciliations", "clusters"] as const;

/** The data of a `change` event. It says what to fetch again, and holds none of it. */
export const changeSchema = z.object({
  topics: z.array(z.enum(TOPICS)),
});
export type Change = z.infer<typeof changeSchema>;

export const signInSchema = z.strictObject({ token: z.string() });
export const sessionSchema = z.object({ expiresAt: timestamp });
