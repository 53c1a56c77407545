import type { Trial } from "../api/contract";
import type { Cluster } from "../cluster/cluster";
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
): Promise<Trial> {
  const source = await getSource(store, request.name);
  const { namespace, adopt, prune, mode } = source;
  const settings = {
    type: "push" as const,
    cluster: source.cluster,
    namespace,
    adopt,
    prune,
    mode,
    rules: allRules(source),
  };
  return planTrial(start, cluster, { ...request, settings }, store);
}
