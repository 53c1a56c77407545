import type { Cluster } from "../../cluster/cluster";
import { identityOf, refOf } from "../../manifest/identity";
import { ApiError } from "../../model/error";
import type { Reach } from "../../model/may";
import {
  chartShape,
  gitShape,
  MAX_PREVIEWED,
  sourceSettingsSchema,
  type SettingsPreview,
  type SourceSettings,
  type Trial,
} from "../../model/records";
import { hasManifests } from "../../model/source-types";
import type { TrialLoad } from "../../sources/trials";
import { checkReach } from "../../sources/reach";
import { manifestOf } from "../../sources/render/recipe";
import { allRules } from "../../sources/rules";
import { heldManifests } from "../../store/loads";
import { findSource, getSource } from "../../store/sources";
import type { Reader, Store } from "../../store/store";
import { planTrial, type StartEngine, type TrialRequest } from "./trial";

/** What the source would make of these manifests, by its own settings, rules and history. */
export async function previewPush(
  start: StartEngine,
  cluster: Cluster,
  store: Reader,
  request: Omit<TrialRequest, "settings">,
  reach: Reach | null,
): Promise<Trial> {
  const source = await getSource(store, request.name);
  if (!hasManifests(source))
    throw new ApiError("invalid-request", `${source.name} is a ${source.type}, which takes no manifests.`);
  if (reach) await checkReach(cluster, store, source, request.manifests, reach);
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
  const base = request.base ?? (await heldManifests(store, source.name, cluster.name)).map(manifestOf);
  return planTrial(start, cluster, { ...request, settings, base }, store);
}

/** Plans what a folder or repository gave, as if it had been pushed to the source. */
export async function previewSettings(
  start: StartEngine,
  { store, cluster }: { store: Store; cluster: Cluster },
  name: string,
  given: SourceSettings,
  { manifests, origin, suggestedRenderer }: TrialLoad,
): Promise<SettingsPreview> {
  const common = Object.entries(given).filter(([key]) => !(key in gitShape || key in chartShape));
  const { keptRules = [] } = (await findSource(store, name)) ?? {};
  const rules = allRules({ rules: given.rules, keptRules });
  const settings = sourceSettingsSchema.parse({ ...Object.fromEntries(common), type: "push", rules });
  const trial = await planTrial(start, cluster, { name, settings, manifests, compareSecrets: true }, store);
  const files = new Map(manifests.map(({ object, origin: { file } }) => [identityOf(refOf(object)), file]));
  const objects = trial.objects
    .slice(0, MAX_PREVIEWED)
    .map(({ apiVersion, kind, namespace, name, verdict, summary }) => {
      const ref = { apiVersion, kind, namespace, name };
      const file = files.get(identityOf(ref)) ?? files.get(identityOf({ ...ref, namespace: null })) ?? null;
      return { ...ref, file, verdict, summary };
    });
  return { origin, suggestedRenderer, counts: trial.counts, flags: trial.flags, objects };
}
