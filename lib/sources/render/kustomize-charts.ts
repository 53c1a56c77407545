import { basename, join } from "node:path";
import { get, isEmpty, textAt, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import type { Manifest } from "../../manifest/parse";
import { FetchError } from "../../model/error";
import { asArgoSeesIt } from "./gitops/argo/capabilities";
import { overlay } from "./gitops/tree";
import { merged, mergePatched, objectAt, textsAt, valuesIn } from "./gitops/values";
import { helmRecipe } from "./helm/recipe";
import { isInCrdsFolder } from "./helm/template";
import type { Inputs } from "./inputs";
import { keyOf } from "./memory";
import type { HeldManifest, Recipe, RenderOptions } from "./recipe";
import { addRemoteFile, FETCHED, REMOTE } from "./remote-reference";
import { NO_REMOTES } from "./remotes";

interface Holder {
  file: string;
  content: JsonObject;
  /** The kustomization's own, or that of the nearest above it. */
  namespace: string | undefined;
  /** Checks a path that the kustomization names, and gives it as one among the inputs. */
  pathOf: (reference: string) => string;
}

/**
 * One of a kustomization's `helmCharts`, as `kustomize build --enable-helm` would template it. Kustomize is not given
 * that flag, with which it would fetch, and pass a repository's words to Helm as arguments.
 */
export async function chartRecipe(
  inputs: Inputs,
  entry: JsonObject,
  { file, content, namespace: inherited, pathOf }: Holder,
  { remotes = NO_REMOTES, cluster, signal }: RenderOptions,
): Promise<Recipe> {
  const [name = "", url, version] = ["name", "repo", "version"].map((key) => textAt(entry, key) || undefined);
  if (name === "") throw new FetchError(`${file} has a chart without a name.`);
  if (entry.nameTemplate) throw new FetchError(`${file} uses nameTemplate, which is not supported. Use releaseName.`);
  const home = textAt(content, "helmGlobals", "chartHome") || "charts";
  const local = pathOf(join(home, url && version ? `${name}-${version}` : "", name));
  const isLocal = (await inputs.look(local))?.isDirectory() === true;
  if (!isLocal && !url) throw new FetchError(`${file} gives no repo for the chart ${name}, and it is not at ${local}.`);
  const own = url && !isLocal ? await (await remotes.chart({ url, name, version })).open() : inputs.fresh();
  const [folder, prefix] = isLocal ? [local, ""] : [".", `${FETCHED}/${name}/`];

  async function read(reference: string): Promise<[name: string, bytes: Buffer]> {
    const path = REMOTE.test(reference) ? await addRemoteFile(inputs, remotes, reference) : pathOf(reference);
    return [basename(path), await inputs.add(path)];
  }
  const named = textAt(entry, "valuesFile");
  const defaults = join(folder, "values.yaml");
  const layers = named ? [await read(named)] : [];
  if (!isEmpty(entry.valuesInline)) {
    const base = layers.pop()?.[1] ?? ((await own.look(defaults)) ? await own.add(defaults) : "");
    layers.push(["valuesInline", Buffer.from(printJson(withInline(valuesIn(base, named || defaults), entry, file)))]);
  }
  for (const reference of textsAt(entry, "additionalValuesFiles")) layers.push(await read(reference));
  const valuesFiles = layers.map(([called, bytes], index) => {
    const beside = `../values ${index + 1}/${called}`;
    overlay(own, join(folder, beside), bytes);
    return beside;
  });

  const namespace = textAt(entry, "namespace") || inherited || "default";
  async function held(): Promise<HeldManifest[]> {
    const all = ((await cluster?.held()) ?? [])
      .filter((each) => each.file.startsWith(isLocal ? `${local}/` : prefix))
      .map((each) => ({ ...each, file: each.file.slice(prefix.length) }));
    // An object that the chart gives no namespace may have been put in another since.
    return [...all.map((each) => ({ ...each, ref: { ...each.ref, namespace } })), ...all];
  }
  const recipe = await helmRecipe(own, folder, {
    helm: { releaseName: textAt(entry, "releaseName") || "release-name", valuesFiles },
    namespace,
    remotes,
    signal,
    cluster: cluster && { ...asArgoSeesIt(cluster, entry), held },
  });
  for (const each of own.folders) if (isLocal) inputs.folders.add(each);

  function isWanted({ object, origin }: Manifest): boolean {
    if (isInCrdsFolder(origin.file ?? "")) return entry.includeCRDs === true;
    const hook = textAt(object, "metadata", "annotations", "helm.sh/hook");
    return hook === undefined || !(entry.skipHooks === true || (entry.skipTests === true && /(^|,)\s*test/.test(hook)));
  }
  return {
    parameters: keyOf(own, recipe.parameters),
    async render() {
      const { manifests, stillHolds } = await recipe.render();
      const placed = ({ object, origin }: Manifest): Manifest => ({
        object,
        origin: { ...origin, file: prefix + (origin.file ?? "") },
      });
      return { manifests: manifests.filter(isWanted).map(placed), stillHolds };
    },
  };
}

/** A null in `valuesInline` takes a key out of the file, so the chart's default for it holds. */
function withInline(values: JsonObject, entry: JsonObject, file: string): JsonObject {
  const [inline, how] = [objectAt(entry, "valuesInline"), get(entry, "valuesMerge") || "override"];
  if (how === "override") return mergePatched(values, inline);
  if (how === "merge") return merged(inline, values);
  if (how === "replace") return inline;
  throw new FetchError(`${file} has a valuesMerge that is not override, merge or replace.`);
}
