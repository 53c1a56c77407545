import { z } from "zod";
import { groupedChangesSchema } from "../../report/group-schemas";
import { address, counts, flags, timestamp, verdict } from "./common";
import { planSchema } from "./plans";

export const trialSchema = z.object({
  source: z.string(),
  cluster: z.string(),
  counts,
  flags,
  ...groupedChangesSchema.shape,
  objects: z
    .array(z.object({ id: z.string(), ...address.shape, verdict, summary: z.string(), plan: planSchema }))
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
