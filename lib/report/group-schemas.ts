import { z } from "zod";
import type { Json } from "../manifest/json";
import { TRIGGERING_CLASSES, VERDICTS } from "../plan/types";

const previewSchema = z
  .union([
    z.object({ excerpt: z.string(), complete: z.boolean().describe("Whether it holds all that differs") }),
    z.object({ value: z.unknown() as z.ZodType<Json> }),
  ])
  .nullable()
  .describe("A short value, or an excerpt of a long one from where it first differs. Null where the field is absent");
export type Preview = z.infer<typeof previewSchema>;

/** The gravest first. */
const RISKS = ["danger", "caution", "routine"] as const;
export type Risk = (typeof RISKS)[number];

const lineSchema = z.object({
  paths: z.array(z.string()).describe("The first few fields that move from this value to that one"),
  morePaths: z.int().describe("How many more do. Where the members differ, at least so many"),
  class: z.enum([...TRIGGERING_CLASSES, "ride-along"]),
  from: previewSchema,
  to: previewSchema,
  objects: z.int().describe("How many of the group's objects have this line"),
});
export type Line = z.infer<typeof lineSchema>;

const groupSchema = z.object({
  title: z.string(),
  reconciliationIds: z.array(z.string()),
  variants: z
    .array(z.array(z.string()))
    .describe(
      "The same ids, in sets that make an identical change. Only a crowded revision folds several into a group",
    ),
  verdict: z.enum(VERDICTS),
  verified: z.boolean(),
  risk: z.enum(RISKS),
  impacts: z.array(z.object({ kind: z.string(), message: z.string() })).describe("Each holds for every member"),
  warnings: z.array(z.string()),
  lines: z.array(lineSchema),
  caveat: z.string().nullable().describe("How the members differ, and what `lines` leaves out"),
});
export type Group = z.infer<typeof groupSchema>;

const countedImpactSchema = z.object({
  kind: z.string(),
  count: z.int(),
  risk: z.enum(RISKS),
  message: z.string().describe("Such as `5 workloads restart`"),
});
export type CountedImpact = z.infer<typeof countedImpactSchema>;

export const groupedChangesSchema = z.object({
  groups: z.array(groupSchema).describe("The riskiest first. Each reconciliation is in exactly one"),
  impacts: z.array(countedImpactSchema),
});
export type GroupedChanges = z.infer<typeof groupedChangesSchema>;
