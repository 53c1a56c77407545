import { z } from "zod";

/** RFC 9457. */
export const problemSchema = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  successorId: z.string().nullable().optional().describe("With `stale-digest`: the reconciliation to review instead"),
  errors: z
    .array(z.object({ path: z.array(z.union([z.string(), z.int()])), message: z.string() }))
    .optional()
    .describe("With `invalid-request`: the keys that lead to each bad value"),
  input: z.string().optional().describe("Which of a comparison's inputs could not be read"),
  retryAfterSeconds: z.int().optional().describe("With `too-many-attempts`"),
  database: z.literal(true).optional().describe("With `unavailable`: Driftgate's database is the cause"),
  document: z.int().optional(),
  line: z.int().optional(),
});
export type ProblemDocument = z.infer<typeof problemSchema>;
