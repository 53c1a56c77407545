import { z } from "zod";

/** Whether the live object has got to where its spec says, by the kstatus conventions. */
export const healthSchema = z.object({
  status: z.enum(["current", "in-progress", "failed", "terminating", "not-found", "unknown"]),
  message: z.string(),
  conditions: z.array(
    z.object({ type: z.string(), status: z.string(), reason: z.string().optional(), message: z.string().optional() }),
  ),
});
export type Health = z.infer<typeof healthSchema>;
