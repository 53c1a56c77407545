import { z } from "zod";
import type { Json, JsonObject } from "../../manifest/json";
import { IMPACT_KINDS, QUIET_CLASSES, TRIGGERING_CLASSES, type Plan } from "../../plan/plan";
import { timestamp, verdict } from "./common";

const json = z.unknown() as z.ZodType<Json>;
const wholeObject = (z.record(z.string(), json) as z.ZodType<JsonObject>).nullable();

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
      reverts: z.literal(true).optional().describe("Writing it undoes something that was done in the cluster"),
    }),
  ),
  impacts: z.array(z.object({ kind: z.enum(IMPACT_KINDS), message: z.string(), paths: z.array(z.string()) })),
  takesAlong: z
    .array(z.object({ kind: z.string(), namespace: z.string().nullable(), unlisted: z.literal(true).optional() }))
    .optional()
    .describe("What would be deleted with the object, if a policy has to know. `*` is any"),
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
  passwords: z
    .array(z.string())
    .optional()
    .describe("Fields whose schema says `format: password`, as JSON Pointers without list indexes"),
}) satisfies z.ZodType<Plan>;
