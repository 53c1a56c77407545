import { basename, dirname, join, relative } from "node:path";
import type { KubeObject } from "../../../../manifest/identity";
import { get, listAt, textAt, type Json, type JsonObject } from "../../../../manifest/json";
import type { Manifest } from "../../../../manifest/parse";
import { FetchError } from "../../../../model/error";
import { withAncestors } from "../../../ancestors";
import type { Inputs } from "../../inputs";
import { kustomizationIn } from "../../kustomization";
import { editKustomization, existing, withItems } from "../kustomize-edits";
import type { Scope } from "../scope";
import { fromTop, listing, overlay, requireFolder } from "../tree";
import { objectAt, textsAt } from "../values";
import { ignoreRules, type IsIgnored } from "./ignore";
import { postBuilt } from "./post-build";
import { filesOf, referenceIn } from "./sources";

const KUSTOMIZATION = /^(kustomization\.ya?ml|Kustomization)$/;

/** What kustomize-controller would apply. */
export async function kustomization(parent: KubeObject, scope: Scope): Promise<Manifest[]> {
  refuseOtherCluster(parent);
  const spec = objectAt(parent, "spec");
  const tree = await filesOf(referenceIn(parent, spec.sourceRef), scope);
  const [inputs, folder] = [await tree.open(), fromTop(textAt(spec, "path"))];
  await requireFolder(inputs, folder);
  const reader = await tree.open();
  await layKustomization(
    inputs,
    folder,
    spec,
    ignoreRules(reader, [{ folder: ".", lines: tree.ignore ?? [] }]),
    reader,
  );
  const built = await scope.kustomize(inputs, folder, tree.nameOf);
  return withCommonMetadata(await postBuilt(parent, built, scope), spec);
}

export function refuseOtherCluster(parent: KubeObject): void {
  if (get(parent, "spec", "kubeConfig")) throw new FetchError("Its kubeConfig has it deploy to another cluster.");
}

/** Flux merges a Kustomization's settings into the folder's kustomization, and first makes one if there is none. */
export async function layKustomization(
  inputs: Inputs,
  folder: string,
  spec: JsonObject,
  isIgnored: IsIgnored,
  reader: Inputs = inputs,
): Promise<void> {
  const own = await kustomizationIn(reader, folder);
  if (own === undefined)
    overlay(inputs, join(folder, "kustomization.yaml"), { resources: await resourcesIn(reader, folder, isIgnored) });
  else await reader.add(own);
  if (Object.keys(spec).length === 0) return;

  const components = textsAt(spec, "components");
  const present = spec.ignoreMissingComponents === true ? await existing(inputs, folder, components) : components;
  const asText = (value: Json): string => JSON.stringify(value);
  await editKustomization(inputs, folder, (content) => ({
    namespace: textAt(spec, "targetNamespace") || undefined,
    namePrefix: textAt(spec, "namePrefix") || undefined,
    nameSuffix: textAt(spec, "nameSuffix") || undefined,
    patches: [...listAt(content, "patches"), ...listAt(spec, "patches")],
    patchesStrategicMerge: [
      ...listAt(content, "patchesStrategicMerge"),
      ...listAt(spec, "patchesStrategicMerge").map(asText),
    ],
    patchesJson6902: [
      ...listAt(content, "patchesJson6902"),
      ...listAt(spec, "patchesJson6902").map((each) => ({ ...objectAt(each), patch: asText(listAt(each, "patch")) })),
    ],
    components: [...listAt(content, "components"), ...present],
    images: withItems(listAt(content, "images"), listAt(spec, "images")),
  }));
}

/** Every YAML file at any depth. A folder with a kustomization of its own counts as one. */
async function resourcesIn(inputs: Inputs, folder: string, isIgnored: IsIgnored): Promise<string[]> {
  const files: string[] = [];
  for (const path of (await listing(inputs, folder)).files)
    if (/\.ya?ml$|(^|\/)Kustomization$/.test(path) && !(await isIgnored(path, false)))
      files.push(relative(folder, path));
  const whole = new Set(files.filter((path) => KUSTOMIZATION.test(basename(path))).map(dirname));
  const entries = files.map((path) => withAncestors(dirname(path)).findLast((above) => whole.has(above)) ?? path);
  return [...new Set(entries)].map((path) => `./${path}`);
}

/** Only an object's own metadata gets them, and no template or selector. */
export function withCommonMetadata(manifests: Manifest[], spec: JsonObject): Manifest[] {
  const common = ["labels", "annotations"]
    .map((key) => [key, objectAt(spec, "commonMetadata", key)] as const)
    .filter(([, marks]) => Object.keys(marks).length > 0);
  return manifests.map(({ object, origin }) => {
    const marks = common.map(([key, more]) => [key, { ...objectAt(object.metadata, key), ...more }] as const);
    return { object: { ...object, metadata: { ...object.metadata, ...Object.fromEntries(marks) } }, origin };
  });
}
