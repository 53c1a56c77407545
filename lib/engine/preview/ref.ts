import type { Cluster } from "../../cluster/cluster";
import type { KubeObject } from "../../manifest/identity";
import { isApiError } from "../../model/error";
import type { Reach } from "../../model/may";
import type { Trial } from "../../model/records";
import { MISSED_SECRET, type MergeFailure, type MergeRequest } from "../../sources/merge/merges";
import { checkReach } from "../../sources/reach";
import type { Sources } from "../../sources/sources";
import { getSource } from "../../store/sources";
import type { Store } from "../../store/store";
import { previewPush } from "./source";
import type { StartEngine, TrialRequest } from "./trial";

export type RefRequest = MergeRequest & Pick<TrialRequest, "compareSecrets">;

/**
 * `commit` is the ref's own. A message may quote the ref's files, and holds nothing of a live Secret.
 * `manifests` may, so they are never stored or shown.
 */
export type RefPreview =
  | { kind: "planned"; commit: string; trial: Trial; manifests: KubeObject[] }
  | { kind: "untouched"; commit: string }
  | (MergeFailure & { commit: string });

/** What merging a ref would do to the cluster. With no `reach`, it goes as far as the source does. */
export async function previewRef(
  start: StartEngine,
  { store, cluster, sources }: { store: Store; cluster: Cluster; sources: Sources },
  request: RefRequest,
  reach: Reach | null,
): Promise<RefPreview> {
  const { name, compareSecrets } = request;
  // A complaint may be about any of the source's files, so it is not for those who reach only a part of it.
  if (reach) await checkReach(cluster, store, await getSource(store, name), [], reach);
  const load = await sources.merges.load(request, reach);
  const { ref } = load;
  const { commit } = ref;
  if (load.kind === "untouched") return { kind: "untouched", commit };
  if (load.kind === "failed") return { ...load, commit };
  try {
    const { manifests, base, guesses } = load;
    const trial = await previewPush(start, cluster, store, { name, manifests, base, guesses, compareSecrets }, reach);
    if (load.missedSecret) trial.flags.push({ kind: "secret-unread", message: MISSED_SECRET });
    return { kind: "planned", commit, trial: { ...trial, ref }, manifests: manifests.map(({ object }) => object) };
  } catch (error) {
    if (!isApiError(error) || !["invalid-manifest", "invalid-request"].includes(error.problem.code)) throw error;
    return { kind: "failed", commit, cause: "render", message: error.message };
  }
}
