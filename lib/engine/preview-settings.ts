import {
  gitShape,
  MAX_PREVIEWED,
  sourceSettingsSchema,
  type SettingsPreview,
  type SourceSettings,
} from "../api/contract";
import type { Cluster } from "../cluster/cluster";
import { identityOf, refOf } from "../manifest/identity";
import type { Load } from "../sources/loader";
import type { Store } from "../store/store";
import { planTrial, type StartEngine } from "./trial";

/** Plans what a folder or repository gave, as if it had been pushed to the source. */
export async function previewSettings(
  start: StartEngine,
  { store, cluster }: { store: Store; cluster: Cluster },
  name: string,
  given: SourceSettings,
  { manifests, origin }: Load,
): Promise<SettingsPreview> {
  const common = Object.entries(given).filter(([key]) => !(key in gitShape));
  const settings = sourceSettingsSchema.parse({ ...Object.fromEntries(common), type: "push" });
  const trial = await planTrial(start, cluster, { name, settings, manifests, compareSecrets: true }, store);
  const files = new Map(manifests.map(({ object, origin: { file } }) => [identityOf(refOf(object)), file]));
  const objects = trial.objects
    .slice(0, MAX_PREVIEWED)
    .map(({ apiVersion, kind, namespace, name, verdict, summary }) => {
      const ref = { apiVersion, kind, namespace, name };
      const file = files.get(identityOf(ref)) ?? files.get(identityOf({ ...ref, namespace: null })) ?? null;
      return { ...ref, file, verdict, summary };
    });
  return { origin, counts: trial.counts, flags: trial.flags, objects };
}
