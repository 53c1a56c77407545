import { z } from "zod";
import { healthSchema } from "../../kinds/health";
import { CLOSED_STATES, OPEN_STATES } from "../states";
import { comment, pageQuerySchema, problemSchema, remark, timestamp, verdict } from "./common";
import { objectFacetsSchema, objectFilterSchema, objectRowSchema, planSchema } from "./objects";
import { approvalSchema } from "./policies";
import { stepSchema } from "./steps";

export type { ReconciliationState } from "../states";

const state = z.enum([...OPEN_STATES, ...CLOSED_STATES]);

const rejectionSchema = z.object({
  reconciliationId: z.string().describe("The one that was rejected"),
  by: z.string(),
  at: timestamp,
  comment: z.string().nullable(),
  paths: z.array(z.string()).describe("This plan's fields that it refused. Empty for a create or a delete"),
  identical: z.boolean().describe("It refused this very plan"),
});
export type Rejection = z.infer<typeof rejectionSchema>;

export const reconciliationRowSchema = z.object({
  id: z.string(),
  state,
  digest: z.string(),
  object: objectRowSchema.describe("The object as it is now"),
  verdict: verdict.describe("The frozen plan's verdict"),
  summary: z.string().describe("The frozen plan in one line"),
  impacts: planSchema.shape.impacts,
  rejections: z
    .array(rejectionSchema)
    .optional()
    .describe("Earlier rejections of what it would write, newest first, if there are any"),
  successorId: z.string().nullable(),
  message: z.string().nullable().describe("Why it failed, or what an approved one is waiting for"),
  approval: approvalSchema.nullable().describe("Null if no policy matches: one approval is then enough"),
  checkedAt: timestamp.nullable().describe("When the API server last accepted a dry run of this plan, if it ever has"),
  health: healthSchema.nullable().describe("Whether it took. Null unless this is the last write applied to the object"),
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type ReconciliationRow = z.infer<typeof reconciliationRowSchema>;

export const reconciliationSchema = reconciliationRowSchema.extend({
  revisionId: z.string().nullable().describe("The last revision that asked for it. Null at a gate"),
  plan: planSchema,
  waitsFor: stepSchema.nullable().describe("The earlier step of its revision that has to end before it is written"),
  decisions: z.array(
    z.object({
      by: z.string(),
      decision: z.enum(["approve", "reject", "reopen"]),
      at: timestamp,
      comment: comment.optional(),
      override: z.string().optional().describe("The reason for which an admin set the policies aside"),
    }),
  ),
  lapses: z
    .array(z.object({ at: timestamp, message: z.string() }))
    .describe("Approvals that stopped counting, and why"),
  comments: z.array(z.object({ id: z.string(), by: z.string(), at: timestamp, comment: z.string() })),
});
export type Reconciliation = z.infer<typeof reconciliationSchema>;
export type DecisionKind = Reconciliation["decisions"][number]["decision"];

const override = remark.optional().describe("For an admin who approves: the reason for setting the policies aside");

export const decisionSchema = z.strictObject({
  override,
  digest: z.string(),
  comment: comment.optional(),
  confirm: z.string().optional(),
});
export type DecisionRequest = z.infer<typeof decisionSchema>;

export const batchSchema = z.strictObject({
  items: z.array(z.strictObject({ id: z.string(), digest: z.string(), confirm: z.string().optional() })).max(100_000),
  override,
  comment: comment.optional(),
});
export type BatchRequest = z.infer<typeof batchSchema>;

export const batchResultSchema = z.object({
  items: z.array(
    z.union([
      z.object({ id: z.string(), state, approval: approvalSchema.optional() }),
      z.object({ id: z.string(), problem: problemSchema }),
    ]),
  ),
});
export type BatchResult = z.infer<typeof batchResultSchema>;

export const commentSchema = z.strictObject({ comment: remark });

export const reconciliationFilterSchema = objectFilterSchema.extend({ state: z.array(state).optional() });
export type ReconciliationFilter = z.infer<typeof reconciliationFilterSchema>;

export const reconciliationQuerySchema = pageQuerySchema.extend({
  ...reconciliationFilterSchema.shape,
  order: z.enum(["oldest", "newest"]).optional().describe("By when they were opened: oldest first unless given"),
});
export type ReconciliationQuery = z.infer<typeof reconciliationQuerySchema>;

export const reconciliationFacetsSchema = objectFacetsSchema.extend({ state: objectFacetsSchema.shape.verdict });
export type ReconciliationFacets = z.infer<typeof reconciliationFacetsSchema>;

export const reconciliationExportSchema = z.object({ format: z.enum(["patch", "json", "markdown", "kubectl"]) });
export type ReconciliationFormat = z.infer<typeof reconciliationExportSchema>["format"];
