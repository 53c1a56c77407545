import { z } from "zod";
import { planSchema } from "./plans";
import { rulesSchema } from "./sources";

/** For each input. */
export const MAX_COMPARED_OBJECTS = 1000;
/** For the whole request. */
export const MAX_COMPARED_BYTES = 8 * 1024 * 1024;

export const compareSchema = z.strictObject({
  desired: z.string().describe(`YAML or JSON, with up to ${MAX_COMPARED_OBJECTS} objects`),
  observed: z.string().describe("The same objects as the cluster has them, best with their managedFields"),
  crd: z.string().optional().describe("CustomResourceDefinitions for the custom resources among them"),
  rules: z.union([rulesSchema, z.string()]).optional().describe("A list of rules, or that list as YAML"),
  adopt: z.array(z.string()).optional(),
});
export type CompareRequest = z.infer<typeof compareSchema>;

export const compareResultSchema = z.object({ items: z.array(planSchema) });
export type CompareResult = z.infer<typeof compareResultSchema>;
