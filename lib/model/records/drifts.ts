import { z } from "zod";
import { DRIFT_ENDINGS, type DriftEnding } from "../drift";
import { address, pageQuerySchema, timestamp } from "./common";
import { objectFilterSchema } from "./objects";

export type { DriftEnding };

export const driftSchema = z.object({
  id: z.string(),
  objectId: z.string(),
  source: z.string(),
  ...address.shape,
  path: z.string().describe("The field. Empty if the whole object was deleted"),
  manager: z.string().nullable().describe("Who wrote it last. A removal leaves no name"),
  impact: z.string().nullable().describe("The kind of the gravest impact of putting it back"),
  firstSeenAt: timestamp,
  beganUnseen: z.boolean().describe("It was already there when Driftgate looked, so its start is not known"),
  endedAt: timestamp.nullable().describe("When it was first seen to be over"),
  ending: z.enum(Object.keys(DRIFT_ENDINGS) as DriftEnding[]).nullable(),
  endedBy: z.string().nullable().describe("The field manager that put it back or replaced it, if one is known"),
});
export type Drift = z.infer<typeof driftSchema>;

export const driftQuerySchema = pageQuerySchema.extend({
  ...objectFilterSchema.omit({ verdict: true, q: true }).shape,
  object: z.string().optional().describe("An object's id"),
  manager: z.string().optional().describe("Empty for drift whose writer left no name"),
  from: timestamp.optional().describe("Only what had not ended before this time"),
  until: timestamp.optional().describe("Only what was first seen before this time"),
  state: z.enum(["open", "ended"]).optional(),
  order: z
    .enum(["oldest", "newest", "riskiest"])
    .optional()
    .describe("By when they were first seen, or by their impact: oldest first unless given"),
});
export type DriftQuery = z.infer<typeof driftQuerySchema>;
