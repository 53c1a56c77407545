import type { Trial } from "../api/contract";
import { ApiError } from "../api/error";
import type { Reach } from "../api/may";
import type { Cluster } from "../cluster/cluster";
import { checkReach } from "../sources/reach";
import { allRules } from "../sources/rules";
import { getSource } from "../store/sources";
import type { Reader } from "../store/store";
import { planTrial, type StartEngine, type TrialRequest } from "./trial";

/** What the source would make of these manifests, by its own settings, rules and history. */
export async function previewPush(
  start: StartEngine,
  cluster: Cluster,
  store: Reader,
  request: Omit<TrialRequest, "settings">,
  reach: Reach,
): Promise<Trial> {
  const source = await getSource(store, request.name);
  if (source.type === "gate")
    throw new ApiError("invalid-request", `${source.name} is a gate, which takes no manifests.`);
  await checkReach(cluster, store, source, request.manifests, reach);
  const { namespace, adopt, prune, mode, confine, serviceAccount } = source;
  const settings = {
    type: "push" as const,
    cluster: source.cluster,
    namespace,
    adopt,
    prune,
    mode,
    confine,
    serviceAccount,
    rules: allRules(source),
  };
  return planTrial(start, cluster, { ...request, settings }, store);
}
