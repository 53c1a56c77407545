import { z } from "zod";
import { remoteOf, repository } from "./addresses";
import { timestamp } from "./common";

export const FORGES = ["github", "gitlab", "gitea"] as const;

export const pullRequestSettingsSchema = z.strictObject({
  forge: z.enum(FORGES).describe("The git host's software. Forgejo is `gitea`"),
  credential: z.string().min(1).describe("The name of a token credential in driftgate.yaml"),
  apiUrl: repository
    .refine((address) => /^https?:$/.test(remoteOf(address)?.protocol ?? ""), "Use an https:// or http:// address")
    .optional()
    .describe("Such as https://git.example.com/api/v1. It follows from `url` unless given"),
});
export type PullRequestSettings = z.infer<typeof pullRequestSettingsSchema>;

export const commitHashSchema = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "Give a commit's full hash");

const pullRequestSchema = z.object({
  number: z.int(),
  title: z.string(),
  author: z.string(),
  url: z.string().nullable().describe("Its page on the git host"),
  commit: z.string().describe("Its head"),
  isFork: z.boolean(),
  state: z
    .enum(["needs-approver", "previewing", "unchanged", "changes", "failed"])
    .describe("For this source. `failed`: it does not merge or render, or the cluster would refuse it"),
  previewId: z.string().nullable(),
  problem: z.string().nullable().describe("Why it has no preview, or why its comment or status is behind"),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

export const pullRequestsSchema = z.object({
  checkedAt: timestamp.nullable().describe("When the git host last listed them"),
  problem: z.string().nullable().describe("Why they cannot be followed just now"),
  items: z.array(pullRequestSchema).describe("The open ones for the source's branch, newest first"),
});
export type PullRequests = z.infer<typeof pullRequestsSchema>;

export const forkPreviewSchema = z.strictObject({
  commit: commitHashSchema.describe("The head that the approver has read. A later push needs asking again"),
});
