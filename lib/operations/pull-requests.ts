import type { PULL_REQUESTS } from "../api/contracts/pull-requests";
import { addressOf, findingFor, followedIn, isAimedAt, stateOf, type GitSource } from "../forge/followed";
import { ApiError, FetchError } from "../model/error";
import type { PullRequest, SourceSettings } from "../model/records";
import { refuseIf } from "../model/requirement";
import { whyNotThroughout } from "../model/source-rights";
import { messageAsSeen } from "../store/as-seen";
import { appendAudit } from "../store/audit";
import { changePart, findPart, findPull, forgeState, pokeForge, pullsOf } from "../store/pull-requests";
import { findSource, getSource } from "../store/sources";
import type { Handlers, Services } from "./handler";

export const pullRequestHandlers: Handlers<typeof PULL_REQUESTS> = {
  listPullRequests: {
    // Their titles and errors may be about any part of the source.
    check: async ({ caller, seen, params }) =>
      refuseIf(whyNotThroughout(caller, "viewer", await getSource(seen, params.name))),
    async run({ store, fetching, caller, seen, params }) {
      const source = await getSource(seen, params.name);
      const address = source.type === "git" ? addressOf(fetching, source) : undefined;
      if (source.type !== "git" || !address || address instanceof FetchError)
        return { checkedAt: null, problem: address instanceof FetchError ? address.message : null, items: [] };

      const { repository } = address;
      const { defaultBranch, listedAt, setback } = await forgeState(store, repository);
      const items: PullRequest[] = [];
      for (const pull of await pullsOf(store, repository)) {
        const { number, title, author, url, commit, isFork } = pull;
        if (pull.state !== "open" || !isAimedAt(pull, source, defaultBranch)) continue;
        const part = await findPart(store, { repository, number }, source.name);
        const finding = findingFor(pull, part);
        const problems = [finding, part.setback?.commit === commit ? part.setback : undefined, pull.setback];
        const problem = problems.flatMap((each) => (each && "message" in each ? each.message : [])).join("\n");
        items.push({
          ...{ number, title, author, commit, isFork, url: /^https?:\/\//.test(url) ? url : null },
          state: stateOf(pull, part),
          previewId: finding?.kind === "changes" ? finding.previewId : null,
          problem: messageAsSeen(caller, problem, { cluster: source.cluster }) || null,
        });
      }
      const checkedAt = listedAt === undefined ? null : new Date(listedAt).toISOString();
      const merged = (await pullsOf(store, repository)).find((pull) => pull.state === "merged" && pull.setback);
      const behind = merged?.setback && `The comment on #${merged.number} is behind. ${merged.setback.message}`;
      return { checkedAt, problem: setback?.message ?? behind ?? null, items };
    },
  },
  previewFork: {
    check: async ({ caller, seen, params }) =>
      refuseIf(whyNotThroughout(caller, "approver", await getSource(seen, params.name))),
    async run({ store, fetching, caller, params, body: { commit } }) {
      const number = Number(params.number);
      const isNamed = ({ name }: GitSource): boolean => name === params.name;
      const followed = [...(await followedIn(store, fetching)).values()].find(({ sources }) => sources.some(isNamed));
      if (!followed) throw new ApiError("not-found", `The source ${params.name} follows no pull requests.`);
      const key = { repository: followed.address.repository, number };
      await store.transaction(async (transaction) => {
        const pull = await findPull(transaction, key);
        const { defaultBranch } = await forgeState(transaction, key.repository);
        const aimedAt = followed.sources.filter((source) => pull && isAimedAt(pull, source, defaultBranch));
        if (pull?.state !== "open" || !aimedAt.some(isNamed))
          throw new ApiError("not-found", `The source ${params.name} has no open pull request #${number}.`);
        if (pull.commit !== commit)
          throw new ApiError("stale-digest", `#${number} has another head now. Read that one, and ask again.`);
        for (const { name } of aimedAt.filter((source) => whyNotThroughout(caller, "approver", source) === null)) {
          if (!pull.isFork || (await findPart(transaction, key, name)).asked === commit) continue;
          await changePart(transaction, key, name, { asked: commit });
          const summary = `Asked for a preview of the fork in #${number}`;
          await appendAudit(transaction, {
            type: "fork-previewed",
            source: name,
            by: caller,
            summary,
            message: commit,
          });
        }
      });
    },
  },
};

/** Refuses `pullRequests` whose credential is missing, or is not for that host. */
export function checkPullRequests(fetching: Services["fetching"], settings: SourceSettings): void {
  const address = settings.type === "git" ? addressOf(fetching, settings) : undefined;
  if (address instanceof FetchError) throw new ApiError("invalid-request", `pullRequests: ${address.message}`);
}

/** Has the pull requests of these sources listed soon. */
export async function pokePullRequests(
  { store, fetching }: Pick<Services, "store" | "fetching">,
  names: readonly string[],
): Promise<void> {
  const repositories = new Set<string>();
  for (const name of names) {
    const source = await findSource(store, name);
    const address = source?.type === "git" ? addressOf(fetching, source) : undefined;
    if (address && !(address instanceof FetchError)) repositories.add(address.repository);
  }
  for (const repository of repositories) await store.transaction((transaction) => pokeForge(transaction, repository));
}
