import { z } from "zod";
import { VERDICTS } from "../../plan/plan";

export const timestamp = z.iso.datetime();
export const verdict = z.enum(VERDICTS);
export const flags = z
  .array(z.object({ kind: z.enum(["empty", "deletes-most"]), message: z.string() }))
  .describe("Signs that a revision is an accident");

export const counts = z.record(verdict, z.int());
export const comment = z.string().max(4000);
export const remark = comment.trim().min(1, "Write something");

/** `namespace` is null for a cluster-scoped object. */
export const address = z.object({
  cluster: z.string(),
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().nullable(),
  name: z.string(),
});
