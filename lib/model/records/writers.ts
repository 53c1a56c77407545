import { z } from "zod";
import type { Json } from "../../manifest/json";
import { address, timestamp } from "./common";

export const MAX_WRITERS_LISTED = 200;
export const MAX_WRITTEN_LISTED = 10;

const state = z.enum(["new", "expected", "person"]);
export type WriterState = z.infer<typeof state>;

export const managerSchema = z
  .string()
  .regex(/^[^\p{Cc}\p{Cs}]{1,128}$/u, "A field manager's name has up to 128 printable characters");

const writtenFieldSchema = z.object({
  path: z.string(),
  value: (z.unknown() as z.ZodType<Json>).optional().describe("Masked as in a plan. Left out if it is long"),
});
export type WrittenField = z.infer<typeof writtenFieldSchema>;

export const writerSchema = z.object({
  manager: z.string(),
  state: state.describe("What a `person` adds is drift. What the others add stays"),
  objects: z
    .array(
      z.object({
        id: z.string(),
        source: z.string(),
        ...address.shape,
        seenAt: timestamp,
        fields: z.array(writtenFieldSchema).describe(`The first ${MAX_WRITTEN_LISTED} that it added`),
      }),
    )
    .describe(`The first ${MAX_WRITTEN_LISTED} that it added to while it was new`),
  objectCount: z.int(),
  firstSeenAt: timestamp.nullable().describe("Null if it is marked, and has added to none of today's objects"),
  markedBy: z.string().nullable(),
  markedAt: timestamp.nullable(),
});
export type Writer = z.infer<typeof writerSchema>;

export const writerListSchema = z.object({
  items: z.array(writerSchema).describe(`The first ${MAX_WRITERS_LISTED}: new ones, and then marked ones`),
});
export type WriterList = z.infer<typeof writerListSchema>;

export const writerQuerySchema = z.object({ state: state.optional() });
export const writerMarkSchema = z.strictObject({ state });
