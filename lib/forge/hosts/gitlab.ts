import { z } from "zod";
import { commitHashSchema } from "../../model/records";
import type { Pull } from "../../store/pull-requests";
import { ForgeError, type Client } from "./client";
import { STATUS_NAME, type Forge } from "./forge";

const account = z.object({ id: z.number(), username: z.string() });

const requestSchema = z
  .object({
    iid: z.int(),
    title: z.string(),
    web_url: z.string(),
    state: z.string(),
    author: account.nullish(),
    // One whose branch does not exist yet has none.
    sha: commitHashSchema.nullable(),
    source_branch: z.string(),
    target_branch: z.string(),
    source_project_id: z.number().nullable(),
    target_project_id: z.number(),
    merged_at: z.string().nullish(),
    merge_commit_sha: z.string().nullish(),
    squash_commit_sha: z.string().nullish(),
  })
  .transform(({ iid: number, title, web_url: url, state, author, sha, ...rest }): Pull => {
    const commit = sha ?? "";
    const merge = { at: rest.merged_at ?? null, commit: rest.merge_commit_sha ?? rest.squash_commit_sha ?? commit };
    return {
      ...{ number, title, url, author: author?.username ?? "", commit },
      ...{ branch: rest.source_branch, base: rest.target_branch, ref: `refs/merge-requests/${number}/head` },
      isFork: rest.source_project_id !== rest.target_project_id,
      // It is `locked` while it is being merged.
      state: state === "merged" ? state : state === "closed" || sha === null ? "closed" : "open",
      merge: state === "merged" ? merge : null,
    };
  });

const noteSchema = z
  .object({ id: z.number(), body: z.string().nullish(), author: account.nullish() })
  .transform(({ id, body, author }) => ({ id, body: body ?? "", authorId: author?.id }));

const pipelineSchema = z.object({
  target_project_id: z.number(),
  head_pipeline: z.object({ id: z.number(), project_id: z.number(), sha: z.string(), ref: z.string() }).nullish(),
});

export function gitlab(client: Client, project: string): Forge {
  const base = `/projects/${encodeURIComponent(project)}`;
  const at = (number: number): string => `${base}/merge_requests/${number}`;

  /** A status is a job of a pipeline. A fork's branch may have the name of one of the project's own. */
  async function pipelineOf({ number, commit, isFork, ref, branch }: Pull): Promise<object> {
    const { head_pipeline: head, target_project_id: own } = await client.get(at(number), pipelineSchema);
    if (head?.sha === commit && head.project_id === own) return { pipeline_id: head.id, ref: head.ref };
    return { ref: isFork ? ref : branch };
  }

  return {
    self: async () => (await client.get("/user", account)).id,
    defaultBranch: async () => (await client.get(base, z.object({ default_branch: z.string() }))).default_branch,
    openPulls: () => client.list(`${base}/merge_requests?state=opened&per_page=100`, requestSchema),
    recentPulls(since) {
      const query = `state=merged&updated_after=${new Date(since).toISOString()}&per_page=100`;
      return client.list(`${base}/merge_requests?${query}`, requestSchema);
    },
    pull: (number) => client.get(at(number), requestSchema),
    comments: (number) => client.list(`${at(number)}/notes?sort=asc&per_page=100`, noteSchema),
    addComment: (number, body) => client.write("POST", `${at(number)}/notes`, { body }),
    editComment: (number, id, body) => client.write("PUT", `${at(number)}/notes/${id}`, { body }),
    removeComment: (number, id) => client.write("DELETE", `${at(number)}/notes/${id}`),
    async setStatus(pull, { state, description, url }) {
      const status = { state: state === "failure" ? "failed" : state, name: STATUS_NAME, description, target_url: url };
      try {
        await client.write("POST", `${base}/statuses/${pull.commit}`, { ...status, ...(await pipelineOf(pull)) });
      } catch (error) {
        // GitLab refuses to go from pending to pending.
        if (!(error instanceof ForgeError && error.status === 400 && state === "pending")) throw error;
      }
    },
  };
}
