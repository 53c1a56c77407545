import { changePull, findPull, partsOf, pullsOf, type PullKey, type StoredPull } from "../store/pull-requests";
import type { Store } from "../store/store";
import { commentOn, MARKER, statusOf, type Draft } from "./comment";
import { isAimedAt, setbackAfter, type GitSource } from "./followed";
import { ForgeError } from "./hosts/client";
import type { Forge, Status } from "./hosts/forge";
import { hasLanded } from "./landing";

/** Longer than a host goes on with a request whose sender has given up. */
const SETTLED_MS = 2 * 60_000;

export interface Publisher {
  store: Store;
  forge: Forge;
  sources: GitSource[];
  defaultBranch: string | undefined;
  origin: string;
}

/**
 * Makes a pull request's comment and status say what the store says now. No text is ever queued, so none can arrive
 * after a newer one. It throws only what would fail for any other pull request too.
 */
export async function publish(publisher: Publisher, key: PullKey): Promise<void> {
  const { store, forge, sources, defaultBranch, origin } = publisher;
  const pull = await findPull(store, key);
  if (!pull || (pull.setback?.retryAt ?? 0) > Date.now()) return;
  const parts = await partsOf(store, key);
  const entries = sources
    .filter((source) => isAimedAt(pull, source, defaultBranch))
    .map(({ name, cluster }) => ({ source: name, cluster, part: parts.get(name) ?? {} }));
  const save = (change: Partial<StoredPull>): Promise<void> =>
    store.transaction((transaction) => changePull(transaction, key, change));
  if ((pull.recheckAt ?? Infinity) <= Date.now())
    return save({ recheckAt: undefined, comment: pull.comment && "unknown", status: "unknown" });

  const failures: ForgeError[] = [];
  let { recheckAt } = pull;
  async function tell(what: "comment" | "status", content: unknown, send: () => Promise<void>): Promise<void> {
    const hash = store.vault.hash(JSON.stringify(content));
    if (pull?.[what] === hash) return;
    await save({ [what]: null, recheckAt: Date.now() + SETTLED_MS });
    try {
      await send();
      await save({ [what]: hash, recheckAt });
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      if (error.status === null || error.status >= 500) recheckAt = Date.now() + SETTLED_MS;
      await save({ recheckAt });
      if (error.isGeneral) throw error;
      failures.push(error);
    }
  }

  const draft = commentOn(pull, entries, origin);
  // A pull request that was closed, forgotten and reopened may have a comment that the store does not know of.
  if (draft && (entries.length > 0 || pull.comment !== undefined))
    await tell("comment", draft, () => writeComment(forge, pull.number, draft));
  // One that was aimed at another branch meanwhile must not keep a verdict on the first.
  const unfollowed = { state: "success", description: "No source follows its base", url: `${origin}/sources` } as const;
  const due = statusOf(pull, entries, origin) ?? (pull.status === undefined ? null : unfollowed);
  const status = due?.state === "pending" && pull.state !== "open" ? await canceled(store, key, pull, due) : due;
  if (status) await tell("status", [pull.commit, status], () => forge.setStatus(pull, status));

  const [failure] = failures;
  if (failure || pull.setback) await save({ setback: failure && setbackAfter(pull.setback, failure.message) });
  const hasEnded =
    pull.state === "merged" ? entries.every(({ part }) => hasLanded(pull, part)) : pull.state === "closed";
  if (hasEnded && !failure && recheckAt === undefined) await save({ isOver: true });
}

/**
 * What ends the wait of a pull request that will never be previewed. It is no success, since a required check would then
 * pass for that commit. Null if nothing was said yet, or an open pull request speaks for the commit.
 */
async function canceled(store: Store, key: PullKey, pull: StoredPull, { url }: Status): Promise<Status | null> {
  if (pull.status === undefined) return null;
  const others = await pullsOf(store, key.repository);
  if (others.some(({ state, commit }) => state === "open" && commit === pull.commit)) return null;
  return { state: "canceled", description: `It was ${pull.state} before it was previewed`, url };
}

/** It looks for the comment every time, so a lost answer, a restored backup or a deletion needs no case of its own. */
async function writeComment(forge: Forge, number: number, { body, isNews }: Draft): Promise<void> {
  const marked = (await forge.comments(number)).filter((comment) => comment.body.startsWith(MARKER));
  const self = marked.length > 0 || isNews ? await forge.self() : undefined;
  const own = new Map(marked.filter(({ authorId }) => authorId === self).map((comment) => [comment.id, comment]));
  const [first, ...doubles] = own.values();
  if (!first && isNews) await forge.addComment(number, body);
  if (first && first.body !== body) await forge.editComment(number, first.id, body);
  for (const { id } of doubles) await forge.removeComment(number, id);
}
