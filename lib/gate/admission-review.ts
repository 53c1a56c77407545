import { z } from "zod";
import { isObject, type JsonObject } from "../manifest/json";

/** Left as it was parsed, so that large integers stay exact. */
const object = z.custom<JsonObject>((value) => isObject(value), "Expected an object").nullish();
const group = z.string().default("");

/** What the gate reads of an AdmissionReview's `request`. */
export const admissionRequestSchema = z.object({
  uid: z.string(),
  operation: z.enum(["CREATE", "UPDATE", "DELETE", "CONNECT"]),
  kind: z.object({ group, version: z.string(), kind: z.string() }),
  resource: z.object({ group, version: z.string(), resource: z.string() }),
  subResource: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string().optional(),
  userInfo: z.object({
    username: z.string().default(""),
    uid: z.string().optional(),
    groups: z.array(z.string()).nullish(),
    extra: z.record(z.string(), z.array(z.string())).nullish(),
  }),
  object,
  oldObject: object,
  options: object,
  dryRun: z.boolean().nullish(),
});
export type AdmissionRequest = z.infer<typeof admissionRequestSchema>;

export interface AdmissionAnswer {
  allowed: boolean;
  message?: string;
  /** The HTTP status that the requester gets with a refusal. */
  code?: number;
  /** The Kubernetes reason of a refusal, where clients branch on it. */
  reason?: string;
  warnings?: string[];
}

export const ADMITTED: AdmissionAnswer = { allowed: true };

export interface Admission {
  /** Runs on whichever replica is called. It rejects only if it cannot decide, which leaves it to the failure policy. */
  admit(source: string, request: AdmissionRequest): Promise<AdmissionAnswer>;
}
