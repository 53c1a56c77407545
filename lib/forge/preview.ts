import type { Logger } from "pino";
import type { RefPreview } from "../engine/preview/ref";
import type { Router } from "../engine/routing/router";
import type { KubeObject } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import { noting } from "../manifest/provenance";
import { ApiError, isApiError } from "../model/error";
import type { Trial } from "../model/records";
import { publicChanges } from "../report/public-changes";
import { clusterProblems } from "../store/clusters";
import { heldManifests, lastCommit } from "../store/loads";
import { hasPreview, savePreview } from "../store/previews";
import {
  changePart,
  findPull,
  forgeState,
  pokeForge,
  type Finding,
  type Part,
  type Pull,
  type PullKey,
} from "../store/pull-requests";
import { findSource } from "../store/sources";
import type { Store, Transaction } from "../store/store";
import { findingFor, mayPreview, setbackAfter, type GitSource } from "./followed";

/** The cluster moves too: a hotfix that a pull request would undo may come after its last push. */
const STALE_MS = 60 * 60_000;
/** While a comment would read the same, it keeps its link for this long, and is not edited. */
const SAME_LINK_MS = 24 * 60 * 60_000;

/** What the follower asks of a source's engine. */
export interface Engines {
  /** It fails if the ref has another commit. It compares no Secret. */
  preview(source: string, ref: string, commit: string): Promise<RefPreview>;
  refresh(source: string): Promise<unknown>;
}

export function enginesOf(router: Router): Engines {
  return {
    preview: (name, ref, commit) =>
      router.of(name).previewRef({ name, ref, commit, allowsFork: true, compareSecrets: false }),
    refresh: (name) => router.of(name).sources.refresh(name),
  };
}

export interface Work {
  store: Store;
  engines: Engines;
  log: Logger;
  signal: AbortSignal;
}

/** Previews a pull request for one source, if its head, the source or much time has moved since the last. */
export async function previewIfDue(work: Work, key: PullKey, pull: Pull, source: GitSource, part: Part): Promise<void> {
  const { store, engines, log, signal } = work;
  const { name } = source;
  const { commit } = pull;
  const setback = part.setback?.commit === commit ? part.setback : undefined;
  if (!mayPreview(pull, part) || (setback?.retryAt ?? 0) > Date.now()) return;
  if (part.doubtedAt !== undefined && ((await forgeState(store, key.repository)).listedAt ?? 0) <= part.doubtedAt)
    return;
  const basis = store.vault.hash(printJson({ ...source, checkedAt: null, lastError: null }));
  const last = part.result?.commit === commit && part.result.basis === basis ? part.result : undefined;
  if (last?.finding.kind === "unchanged") return;
  const baseCommit = await lastCommit(store, name);
  if (last?.baseCommit === baseCommit && last.at + STALE_MS > Date.now()) return;

  const isStillWanted = async (transaction: Pick<Transaction, "db" | "vault">): Promise<boolean> => {
    const now = await findPull(transaction, key);
    return now?.state === "open" && now.commit === commit && (await findSource(transaction, name)) !== undefined;
  };
  /** What comes too late for the pull request's head is dropped. */
  const keep = (change: (transaction: Transaction) => Promise<Part>): Promise<void> =>
    store.transaction(async (transaction) => {
      if (await isStillWanted(transaction)) await changePart(transaction, key, name, await change(transaction));
    });
  if (!(await isStillWanted(store))) return;
  try {
    const previewed = await orAborted(engines.preview(name, pull.ref, commit), signal);
    const { finding, trial } = await findingOf(store, source, previewed);
    await keep(async (transaction) => {
      const earlier = findingFor(pull, part);
      // The branch may have the merge before the host has been asked. The comment must then keep what it did.
      if (earlier?.kind === "changes" && finding.kind !== "changes" && part.doubtedAt === undefined) {
        await pokeForge(transaction, key.repository);
        return { doubtedAt: Date.now() };
      }
      const linked = trial ? await withLink(transaction, finding, earlier, trial, pull) : finding;
      const result = { commit, basis, baseCommit, at: Date.now(), finding: linked };
      return { result, setback: undefined, doubtedAt: undefined };
    });
  } catch (err) {
    signal.throwIfAborted();
    if (!isApiError(err)) log.error({ source: name, err }, "A pull request could not be previewed");
    const message = isApiError(err) ? err.message : "It could not be previewed. The server's log has the cause.";
    await keep(() => Promise.resolve({ setback: { ...setbackAfter(setback, message), commit } }));
  }
}

/** A replica that stops, or loses the lead, does not wait for an engine that may be elsewhere. */
export function orAborted<Result>(call: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener("abort", abort);
    if (signal.aborted) abort();
    void call.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

async function findingOf(
  store: Store,
  { name, cluster, helm }: GitSource,
  previewed: RefPreview,
): Promise<{ finding: Finding; trial?: Trial }> {
  if (previewed.kind === "untouched") return { finding: { kind: "unchanged" } };
  if (previewed.kind === "failed") {
    const { cause, message, isPublic } = previewed;
    return { finding: { kind: cause === "conflict" ? "conflict" : "unrendered", message, isPublic } };
  }

  const { trial, manifests } = previewed;
  const isUnsure = trial.objects.some(({ verdict, plan }) => verdict === "unknown" || !plan.verified);
  const outage = isUnsure && (await clusterProblems(store)).get(cluster)?.problem;
  if (outage) throw new ApiError("unavailable", outage);
  // Inline values are not in the repository, and a chart can put them anywhere.
  const marked = (manifest: KubeObject): KubeObject => (helm?.values ? noting(manifest, { borrows: true }) : manifest);
  const before = (await heldManifests(store, name, cluster)).map(({ manifest }) => marked(manifest));
  const changes = publicChanges(trial.objects, { before, after: manifests.map(marked) });
  if (changes.objects.length === 0) return { finding: { kind: "unchanged" } };
  const unread = trial.flags.find(({ kind }) => kind === "secret-unread");
  if (unread) changes.consequences.push(unread.message);
  return { finding: { kind: "changes", changes, previewId: null, savedAt: Date.now() }, trial };
}

async function withLink(
  transaction: Transaction,
  finding: Finding,
  last: Finding | undefined,
  trial: Trial,
  { number }: Pull,
): Promise<Finding> {
  if (finding.kind !== "changes") return finding;
  const isSame = last?.kind === "changes" && JSON.stringify(last.changes) === JSON.stringify(finding.changes);
  if (isSame && last.savedAt + SAME_LINK_MS > Date.now() && (await hasPreview(transaction, last.previewId ?? "")))
    return last;
  try {
    const { id } = await savePreview(transaction, { ...trial, namespaces: null }, `pull request #${number}`);
    return { ...finding, previewId: id };
  } catch (error) {
    if (isApiError(error) && error.problem.code === "too-large") return finding;
    throw error;
  }
}
