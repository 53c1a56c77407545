import { isApiError } from "../model/error";
import { changePart, type Finding, type Landing, type Part, type Pull, type PullKey } from "../store/pull-requests";
import { differingObjects, revisionAfter } from "../store/merges";
import { getRevisionRow } from "../store/revisions";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";
import { findingFor, type GitSource } from "./followed";
import { orAborted, type Work } from "./preview";

/** Notes which revision a merge made in one source, and how that stands. A failed one may yet be tried again. */
export async function followLanding(
  work: Work,
  key: PullKey,
  pull: Pull,
  source: GitSource,
  part: Part,
): Promise<void> {
  const { store, engines, signal } = work;
  const [before, finding] = [part.landing, findingFor(pull, part)];
  if (!pull.merge || hasLanded(pull, part)) return;
  // After this the source has read a commit that holds the merge, or has an error.
  if (!before)
    await orAborted(engines.refresh(source.name), signal).catch((error: unknown) => {
      if (!isApiError(error) || error.problem.code === "unavailable") throw error;
    });

  const isLoaded = (await findSource(store, source.name))?.lastError === null;
  // If no preview ever found a change, only the very commit shows that a revision is this pull request's.
  const hadChanges = part.result !== undefined && part.result.finding.kind !== "unchanged";
  const revisionId =
    before?.kind === "revision"
      ? before.revisionId
      : await revisionAfter(store, source.name, hadChanges ? pull.merge : { ...pull.merge, at: null });
  const landing: Landing =
    revisionId === undefined
      ? { kind: isLoaded ? "unrevised" : "unloaded" }
      : await standingOf(store, revisionId, finding);
  if (JSON.stringify(landing) !== JSON.stringify(before))
    await store.transaction((transaction) => changePart(transaction, key, source.name, { landing }));
}

/** Whether there is no more to say of a merge for this source. */
export function hasLanded(pull: Pull, part: Part): boolean {
  const { landing } = part;
  if (findingFor(pull, part)?.kind === "unchanged") return true;
  return landing?.kind === "revision"
    ? ["healthy", "replaced"].includes(landing.outcome)
    : landing?.kind === "unrevised";
}

/** Driftgate's own steps may be over, or be none, while Flux or Argo CD has yet to write. */
async function standingOf(reader: Reader, revisionId: string, finding: Finding | undefined): Promise<Landing> {
  const { source, outcome } = await getRevisionRow(reader, revisionId);
  const own = finding?.kind === "changes" ? new Set(finding.changes.objects) : undefined;
  const isBehind = outcome === "healthy" && (await differingObjects(reader, source)).some((id) => own?.has(id) ?? true);
  return { kind: "revision", revisionId, outcome: isBehind ? "deploying" : outcome };
}
