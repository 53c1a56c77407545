import type { RevisionOutcome } from "../model/records";
import type { PublicChanges } from "../report/public-changes";
import type { Reader, Transaction } from "./store";

/** A pull request as its host last described it. */
export interface Pull {
  number: number;
  title: string;
  author: string;
  url: string;
  /** Its head, the branch that has it, and the ref under which the repository itself serves it. */
  commit: string;
  branch: string;
  ref: string;
  /** The branch into which it would be merged. */
  base: string;
  isFork: boolean;
  state: "open" | "merged" | "closed";
  merge: { at: string | null; commit: string } | null;
}

/** Something failed, and is tried again at `retryAt`. Times here are as `Date.now()` gives them. */
export interface Setback {
  message: string;
  failures: number;
  retryAt: number;
}

export interface ForgeState {
  defaultBranch?: string;
  /** When the last whole listing began. */
  listedAt?: number;
  /** A webhook raises `pokes`. A listing sets `answered` to what that was when it began. */
  pokes?: number;
  answered?: number;
  setback?: Setback & { isRateLimit: boolean };
}

export interface StoredPull extends Pull {
  /** When it was found merged or closed. */
  endedAt?: number;
  /** It has ended, and there is nothing more to tell its host. */
  isOver?: boolean;
  /** Hashes of what the host is known to show. Null from before a write until its answer. */
  comment?: string | null;
  status?: string | null;
  /** A write got no answer, and might yet land. At this time, the host is told everything again. */
  recheckAt?: number;
  setback?: Setback;
}

export type Finding =
  | { kind: "unchanged" }
  | { kind: "changes"; changes: PublicChanges; previewId: string | null; savedAt: number }
  /** Unless it is public, `message` may quote live values, and is for the source's page alone. */
  | { kind: "conflict" | "unrendered"; message: string; isPublic?: boolean };

/** What became of the merge. `deploying`: what Driftgate does not write itself is not yet in the cluster. */
export type Landing =
  { kind: "unloaded" | "unrevised" } | { kind: "revision"; revisionId: string; outcome: RevisionOutcome | "deploying" };

/** What one source makes of one pull request. */
export interface Part {
  /** The head of a fork that an approver asked to have previewed. */
  asked?: string;
  /** `basis` stands for the source's settings and revision, and `baseCommit` for its branch. */
  result?: { commit: string; basis: string; baseCommit: string | null; at: number; finding: Finding };
  setback?: Setback & { commit: string };
  /** When the same head first seemed to have lost its changes, as it would if it had just been merged. */
  doubtedAt?: number;
  landing?: Landing;
}

export interface PullKey {
  repository: string;
  number: number;
}

export async function forgeState({ db }: Reader, repository: string): Promise<ForgeState> {
  const row = await db.selectFrom("forges").select("body").where("repository", "=", repository).executeTakeFirst();
  return row ? (JSON.parse(row.body) as ForgeState) : {};
}

export async function changeForge(transaction: Transaction, repository: string, change: ForgeState): Promise<void> {
  const body = JSON.stringify({ ...(await forgeState(transaction, repository)), ...change });
  await transaction.db
    .insertInto("forges")
    .values({ repository, body })
    .onConflict((conflict) => conflict.column("repository").doUpdateSet({ body }))
    .execute();
}

/** Has the leader list the repository's pull requests soon. */
export async function pokeForge(transaction: Transaction, repository: string): Promise<void> {
  const { pokes = 0 } = await forgeState(transaction, repository);
  await changeForge(transaction, repository, { pokes: pokes + 1 });
  transaction.changed.add("sources");
}

/** Newest first. */
export async function pullsOf({ db }: Reader, repository: string): Promise<StoredPull[]> {
  const select = db.selectFrom("pulls").select("body").where("repository", "=", repository);
  return (await select.orderBy("number", "desc").execute()).map(({ body }) => JSON.parse(body) as StoredPull);
}

export async function findPull({ db }: Reader, { repository, number }: PullKey): Promise<StoredPull | undefined> {
  const select = db.selectFrom("pulls").select("body").where("repository", "=", repository);
  const row = await select.where("number", "=", number).executeTakeFirst();
  return row && (JSON.parse(row.body) as StoredPull);
}

/** A new one needs all of a `Pull`. */
export async function changePull(transaction: Transaction, key: PullKey, change: Partial<StoredPull>): Promise<void> {
  const before = await findPull(transaction, key);
  const body = JSON.stringify({ ...before, ...change });
  if (body === JSON.stringify(before)) return;
  await transaction.db
    .insertInto("pulls")
    .values({ repository: key.repository, number: key.number, body })
    .onConflict((conflict) => conflict.columns(["repository", "number"]).doUpdateSet({ body }))
    .execute();
}

export async function removePull({ db }: Transaction, { repository, number }: PullKey): Promise<void> {
  for (const table of ["pulls", "pull_parts"] as const)
    await db.deleteFrom(table).where("repository", "=", repository).where("number", "=", number).execute();
}

export async function keepRepositories({ db }: Transaction, repositories: string[]): Promise<void> {
  for (const table of ["forges", "pulls", "pull_parts"] as const)
    await db
      .deleteFrom(table)
      .where("repository", "not in", ["", ...repositories])
      .execute();
}

/** By source. */
export async function partsOf({ db }: Reader, { repository, number }: PullKey): Promise<Map<string, Part>> {
  const select = db.selectFrom("pull_parts").select(["source", "body"]).where("repository", "=", repository);
  const rows = await select.where("number", "=", number).execute();
  return new Map(rows.map(({ source, body }) => [source, JSON.parse(body) as Part]));
}

/** The previews to which comments link. */
export async function linkedPreviews({ db }: Reader, source: string): Promise<Set<string>> {
  const rows = await db.selectFrom("pull_parts").select("body").where("source", "=", source).execute();
  const findings = rows.map(({ body }) => (JSON.parse(body) as Part).result?.finding);
  return new Set(findings.flatMap((finding) => (finding?.kind === "changes" ? (finding.previewId ?? []) : [])));
}

export async function findPart({ db }: Reader, { repository, number }: PullKey, source: string): Promise<Part> {
  const select = db.selectFrom("pull_parts").select("body").where("repository", "=", repository);
  const row = await select.where("number", "=", number).where("source", "=", source).executeTakeFirst();
  return row ? (JSON.parse(row.body) as Part) : {};
}

export async function changePart(transaction: Transaction, key: PullKey, source: string, change: Part): Promise<void> {
  const body = JSON.stringify({ ...(await findPart(transaction, key, source)), ...change });
  await transaction.db
    .insertInto("pull_parts")
    .values({ repository: key.repository, number: key.number, source, body })
    .onConflict((conflict) => conflict.columns(["repository", "number", "source"]).doUpdateSet({ body }))
    .execute();
}
