import { z } from "zod";
import { discoveredOriginSchema } from "./discovery";
import { RENDERERS } from "./fetching";

export const commitSchema = z.object({ hash: z.string(), author: z.string(), subject: z.string() });
export type Commit = z.infer<typeof commitSchema>;
export type StatedCommit = Commit & { email?: string };

export const MAX_COMMIT_TEXT = 300;
const stated = z.string().max(MAX_COMMIT_TEXT).default("");
export const pushQuerySchema = z.object({
  commit: z
    .string()
    .regex(/^[0-9a-f]{7,64}$/, "Give a commit's hash")
    .optional()
    .describe("What the manifests were made from"),
  author: stated,
  email: stated.describe("The author's. It makes them a submitter"),
  subject: stated,
});

export const pinSchema = z.object({
  type: z.enum(["chart", "git", "artifact", "file"]),
  url: z.string(),
  name: z.string().optional().describe("A chart's"),
  version: z.string().optional().describe("The chart's version, the git ref or the tag that was chosen"),
  digest: z.string().describe("`sha256:…`, or a commit's hash"),
});
/** Exactly what was fetched from one remote. */
export type Pin = z.infer<typeof pinSchema>;

const rendered = {
  renderer: z.enum(RENDERERS),
  remotes: z.array(pinSchema).optional().describe("What was fetched from elsewhere"),
};

export const revisionOriginSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("rollback"), to: z.string().describe("The revision whose manifests it has") }),
  z.object({ type: z.literal("push"), commit: commitSchema.optional().describe("As the submitter stated it") }),
  z.object({ type: z.literal("directory"), ...rendered }),
  z.object({ type: z.literal("git"), ...rendered, commit: commitSchema }),
  z.object({ type: z.literal("chart"), ...rendered, chart: z.string(), version: z.string() }),
  discoveredOriginSchema,
]);
export type RevisionOrigin = z.infer<typeof revisionOriginSchema>;
