import { z } from "zod";
import * as contract from "../../model/records";
import { byName, type Section } from "./operation";

/** The pull requests that sources follow. */
export const PULL_REQUESTS = {
  "GET /sources/{name}/pull-requests": {
    id: "listPullRequests",
    role: "viewer",
    summary: "List the open pull requests that a source follows, and say what has failed",
    params: byName,
    response: contract.pullRequestsSchema,
  },
  "POST /sources/{name}/pull-requests/{number}/preview": {
    id: "previewFork",
    role: "approver",
    summary: "Have a fork's pull request previewed, at this commit only",
    params: byName.extend({ number: z.string().regex(/^[1-9]\d{0,8}$/, "Give the pull request's number") }),
    body: contract.forkPreviewSchema,
  },
} as const satisfies Section;
