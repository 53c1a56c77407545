import { z } from "zod";
import { groupedChangesSchema } from "../../report/group-schemas";
import { counts, flags, pageQuerySchema, timestamp } from "./common";
import { objectRowSchema } from "./objects";
import { revisionOriginSchema } from "./origins";
import { reconciliationRowSchema } from "./reconciliations";
import { operationSchema, outcomeSchema, stepSchema } from "./steps";

export const MAX_UNPLANNED_LISTED = 200;

export const revisionRowSchema = z.object({
  id: z.string(),
  source: z.string(),
  cluster: z.string(),
  namespaces: z.array(z.string()),
  origin: revisionOriginSchema,
  createdBy: z.string(),
  createdAt: timestamp,
  current: z.boolean(),
  outcome: outcomeSchema,
  stoppedAt: stepSchema
    .nullable()
    .describe("The step that has failed, or the hook that holds up approved changes until someone approves it"),
  currentId: z.string().nullable().describe("The source's current revision. Null once the source is deleted"),
  flags,
  counts: counts.describe("Its objects by verdict: now, or as they were when it stopped being current"),
});
export type RevisionFlag = z.infer<typeof flags>[number];
export type RevisionRow = z.infer<typeof revisionRowSchema>;

export const rollbackSchema = z.strictObject({ revisionId: z.string().describe("An earlier revision of the source") });

const offerSchema = z.object({
  to: revisionRowSchema.pick({ id: true, origin: true, createdBy: true, createdAt: true }),
  whyNot: z.string().nullable(),
});

export const revisionSchema = revisionRowSchema.extend({
  ...groupedChangesSchema.shape,
  operation: operationSchema.nullable().describe("Which of Helm's hooks run. Null if it changes nothing"),
  steps: z.array(stepSchema).describe("In order. A revision that changes nothing has none"),
  reconciliations: z.array(reconciliationRowSchema),
  rollback: offerSchema
    .nullable()
    .describe("Where Roll back leads: to an earlier revision itself, and from a failed one to the last that was sound"),
  unplanned: z
    .array(objectRowSchema)
    .describe(`The first ${MAX_UNPLANNED_LISTED} invalid, unknown, orphaned and skipped objects`),
});
export type Revision = z.infer<typeof revisionSchema>;

export const revisionQuerySchema = pageQuerySchema.extend({
  source: z.string().optional(),
  only: z.enum(["stopped"]).optional().describe("Only the current revisions that have a `stoppedAt`"),
});
export type RevisionQuery = z.infer<typeof revisionQuerySchema>;

export const revisionExportSchema = z.object({ format: z.enum(["markdown", "json"]) });
export type RevisionFormat = z.infer<typeof revisionExportSchema>["format"];
