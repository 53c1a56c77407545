import { z } from "zod";
import { commitHashSchema } from "../../model/records";
import type { Pull } from "../../store/pull-requests";
import type { Client } from "./client";
import { STATUS_NAME, type Forge } from "./forge";

const account = z.object({ id: z.number(), login: z.string() });
/** A fork that was deleted has no `repo`. */
const side = z.object({ ref: z.string(), repo: z.object({ id: z.number() }).nullish() });

const pullSchema = z
  .object({
    number: z.int(),
    title: z.string(),
    html_url: z.string(),
    state: z.string(),
    user: account.nullish(),
    head: side.extend({ sha: commitHashSchema }),
    base: side,
    merged_at: z.string().nullish(),
    merge_commit_sha: z.string().nullish(),
  })
  .transform(({ number, title, html_url: url, state, user, head, base, ...merge }): Pull => ({
    ...{ number, title, url, author: user?.login ?? "", commit: head.sha, branch: head.ref, base: base.ref },
    ref: `refs/pull/${number}/head`,
    // On Gitea, anyone who can read may also push a pull request that has no branch at all.
    isFork: !head.repo || head.repo.id !== base.repo?.id || head.ref.startsWith("refs/pull/"),
    state: merge.merged_at ? "merged" : state === "open" ? "open" : "closed",
    merge: merge.merged_at ? { at: merge.merged_at, commit: merge.merge_commit_sha ?? head.sha } : null,
  }));

const commentSchema = z
  .object({ id: z.number(), body: z.string().nullish(), user: account.nullish() })
  .transform(({ id, body, user }) => ({ id, body: body ?? "", authorId: user?.id }));

const QUERIES = {
  github: { pageSize: "per_page=100", latestFirst: "sort=updated&direction=desc" },
  gitea: { pageSize: "limit=50", latestFirst: "sort=recentupdate" },
};

/** Gitea has the same routes, and its own words in their queries. */
export function github(client: Client, project: string, host: keyof typeof QUERIES): Forge {
  const { pageSize, latestFirst } = QUERIES[host];
  const base = `/repos/${project}`;
  return {
    self: async () => (await client.get("/user", account)).id,
    defaultBranch: async () => (await client.get(base, z.object({ default_branch: z.string() }))).default_branch,
    openPulls: () => client.list(`${base}/pulls?state=open&${pageSize}`, pullSchema),
    recentPulls: (since) =>
      client.list(`${base}/pulls?state=closed&${latestFirst}&${pageSize}`, pullSchema, (page) =>
        page.every(({ merge }) => !merge?.at || Date.parse(merge.at) < since),
      ),
    pull: (number) => client.get(`${base}/pulls/${number}`, pullSchema),
    comments: (number) => client.list(`${base}/issues/${number}/comments?${pageSize}`, commentSchema),
    addComment: (number, body) => client.write("POST", `${base}/issues/${number}/comments`, { body }),
    editComment: (_, id, body) => client.write("PATCH", `${base}/issues/comments/${id}`, { body }),
    removeComment: (_, id) => client.write("DELETE", `${base}/issues/comments/${id}`),
    setStatus: ({ commit }, { state, description, url }) =>
      client.write("POST", `${base}/statuses/${commit}`, {
        state: state === "canceled" ? "error" : state,
        description,
        target_url: url,
        context: STATUS_NAME,
      }),
  };
}
