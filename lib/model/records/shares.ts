import { z } from "zod";
import { address, pageQuerySchema, timestamp, verdict } from "./common";
import { planSchema } from "./objects";
import { validityShape } from "./people";
import { reconciliationRowSchema } from "./reconciliations";
import { revisionSchema } from "./revisions";
import { hookPhaseSchema } from "./steps";

const DAY = 24 * 60 * 60;

const subject = { reconciliationId: z.string().optional(), revisionId: z.string().optional() };

export const newShareSchema = z
  .strictObject({
    ...subject,
    expiresInSeconds: z
      .int()
      .min(1)
      .max(365 * DAY)
      .default(7 * DAY),
  })
  .refine(
    ({ reconciliationId, revisionId }) => (reconciliationId === undefined) !== (revisionId === undefined),
    "Give either reconciliationId or revisionId",
  );
export type NewShare = z.infer<typeof newShareSchema>;

export const shareSchema = z.object({
  id: z.string(),
  source: z.string(),
  reconciliationId: z.string().nullable(),
  revisionId: z.string().nullable(),
  title: z.string().describe("What it shows, in a few words"),
  person: z.string().describe("Its maker. It shows no more than they may see"),
  createdBy: z.string(),
  createdAt: timestamp,
  expiresAt: timestamp,
  ...validityShape,
});
export type Share = z.infer<typeof shareSchema>;

export const shareLinkSchema = shareSchema.extend({ url: z.string().describe("Given only this once") });

export const shareQuerySchema = pageQuerySchema.extend(subject);
export type ShareQuery = z.infer<typeof shareQuerySchema>;

// What follows is all that a link's holder may see. Answers pass through these schemas, which drop every other key.

export const sharedRowSchema = reconciliationRowSchema
  .pick({
    id: true,
    state: true,
    verdict: true,
    summary: true,
    impacts: true,
    checkedAt: true,
    createdAt: true,
    updatedAt: true,
  })
  .extend({
    object: address.extend({ requester: z.string().nullish(), hook: hookPhaseSchema.nullish() }),
    health: reconciliationRowSchema.shape.health.unwrap().pick({ status: true }).nullable(),
  });
export type SharedRow = z.infer<typeof sharedRowSchema>;

export const sharedReconciliationSchema = sharedRowSchema.extend({ plan: planSchema });
export type SharedReconciliation = z.infer<typeof sharedReconciliationSchema>;

export const sharedRevisionSchema = revisionSchema
  .pick({
    source: true,
    cluster: true,
    namespaces: true,
    createdAt: true,
    current: true,
    counts: true,
    flags: true,
    impacts: true,
    groups: true,
  })
  .extend({ reconciliations: z.array(sharedRowSchema), unplanned: z.array(address.extend({ verdict })) });
export type SharedRevision = z.infer<typeof sharedRevisionSchema>;

export const sharedSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("reconciliation"), expiresAt: timestamp, reconciliation: sharedReconciliationSchema }),
  z.object({ type: z.literal("revision"), expiresAt: timestamp, revision: sharedRevisionSchema }),
]);
export type Shared = z.infer<typeof sharedSchema>;
