import { z } from "zod";
import { SPANS } from "../drift";
import { timestamp } from "./common";
import { deployerOrOwn } from "./discovery";
import { driftSchema } from "./drifts";

export const summaryQuerySchema = z.object({
  span: z.enum(SPANS).optional().describe("Of the plot. Unless given, the shortest that holds all drift on record"),
});
export type SummaryQuery = z.infer<typeof summaryQuerySchema>;

const tallySchema = z.object({
  inSync: z.int(),
  byOwnership: z.int().describe("The part of `inSync` of which only field ownership could be checked"),
  outOfSync: z.int().describe("To be created, updated, recreated or deleted"),
  unclear: z.int().describe("Invalid or unknown"),
});
export type Tally = z.infer<typeof tallySchema>;

const extent = { fields: z.int(), objects: z.int() };

export const summarySchema = z.object({
  sources: z.object({ total: z.int(), failing: z.int() }),
  objects: tallySchema.describe("Orphaned and skipped objects are not counted"),
  deployers: z.array(tallySchema.extend({ deployer: deployerOrOwn })).describe("The most out of sync first"),
  namespaces: z
    .array(tallySchema.extend({ namespace: z.string().nullable() }))
    .describe("The most out of sync first. Namespaces of one name in several clusters count as one"),
  drift: z
    .object({
      ...extent,
      oldest: z.array(driftSchema).describe("The oldest field of each of a few objects"),
      riskiest: z.array(driftSchema).describe("Likewise the gravest, among those that have an impact"),
      writers: z.array(z.object({ manager: z.string().nullable(), ...extent })).describe("The few with most fields"),
    })
    .describe("The drift that is open"),
  plot: z.object({
    span: z.enum(SPANS),
    steps: z.array(
      z.object({
        from: timestamp,
        until: timestamp,
        carried: z.int().describe("Fields that had drifted before this step, and still differed as it began"),
        began: z.int().describe("Fields that were first seen to have drifted during it"),
      }),
    ),
  }),
  review: z.object({
    pending: z.int(),
    failed: z.int(),
    sources: z
      .array(z.object({ source: z.string(), pending: z.int(), since: timestamp }))
      .describe("The few with most pending"),
  }),
});
export type Summary = z.infer<typeof summarySchema>;
