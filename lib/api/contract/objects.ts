import { z } from "zod";
import { healthSchema } from "../../report/health/schema";
import { address, timestamp, verdict } from "./common";
import { pageQuerySchema } from "./paging";
import { planSchema } from "./plans";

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
  requester: z.string().nullable().describe("At a gate, the Kubernetes user whose writes these are"),
  note: z.string().nullable().describe("The manifest's driftgate.io/note annotation: a line for the reviewer"),
});
export type ObjectRow = z.infer<typeof objectRowSchema>;

export const objectSchema = objectRowSchema.extend({
  plan: planSchema,
  plannedAt: timestamp,
  health: healthSchema.nullable().describe("Null if the object is not watched"),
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

export const objectQuerySchema = pageQuerySchema.extend(objectFilterSchema.shape);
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
