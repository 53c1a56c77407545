import { z } from "zod";
import { VERDICTS } from "../../plan/types";

export const timestamp = z.iso.datetime();
export const verdict = z.enum(VERDICTS);
export const flags = z
  .array(
    z.object({
      kind: z.enum([
        "empty",
        "deletes-most",
        "cannot-undo",
        "rolled-back",
        "hidden-by-rule",
        "run-together",
        "secret-unread",
      ]),
      message: z.string(),
      namespace: z.string().nullable().optional().describe("Where its objects are, if it names any"),
    }),
  )
  .describe("Signs that a revision is an accident or will not do all that it says, and what a rollback cannot undo");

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

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().optional(),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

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
