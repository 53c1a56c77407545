import { join } from "node:path";
import { omit, textAt, type JsonObject } from "../../../../manifest/json";
import type { Inputs } from "../../inputs";
import type { RenderOptions } from "../../recipe";
import { NO_REMOTES } from "../../remotes";
import { mergePatched, objectAt, valuesIn } from "../values";
import { expanding } from "./environment";
import { helmOptionsOf } from "./helm";
import { layKustomize } from "./kustomize";

/** An Application's source with the folder's .argocd-source files merged in. The same object if there are none. */
export async function withOverrides(
  inputs: Inputs,
  folder: string,
  source: JsonObject,
  name: string | undefined,
): Promise<JsonObject> {
  let result = source;
  for (const suffix of name === undefined ? [""] : ["", `-${name}`]) {
    const file = join(folder, `.argocd-source${suffix}.yaml`);
    if (!(await inputs.look(file))) continue;
    const patch = valuesIn(await inputs.add(file), file);
    result = mergePatched(result, omit(patch, ["repoURL", "path", "chart", "targetRevision"]));
  }
  return result;
}

/**
 * For a chart or kustomization that is a source of its own, where the source stands for the Application. Argo CD's
 * Image Updater writes its tags to these files, and a plan that left them out would undo them.
 */
export async function overridden(
  inputs: Inputs,
  folder: string,
  renderer: "helm" | "kustomize",
  options: RenderOptions,
): Promise<RenderOptions> {
  const { name, namespace, remotes = NO_REMOTES } = options;
  const { releaseName, valuesFiles = [], values } = options.helm ?? {};
  const given = { helm: { valueFiles: valuesFiles, ...(values && { valuesObject: values as JsonObject }) } };
  const source = await withOverrides(inputs, folder, given, name);
  if (source === given) return options;
  const expand = expanding((variable) =>
    variable === "NAME" ? name : variable === "NAMESPACE" ? namespace : undefined,
  );
  if (renderer === "kustomize") {
    await layKustomize(inputs, folder, objectAt(source, "kustomize"), expand);
    return options;
  }
  const helm = objectAt(source, "helm");
  const surroundings = { reader: inputs, expand, remotes, referred: () => Promise.resolve(undefined) };
  const own = await helmOptionsOf(inputs, folder, helm, surroundings);
  return {
    ...options,
    helm: { ...own.helm, releaseName: own.helm?.releaseName ?? releaseName },
    helmFlags: [...(options.helmFlags ?? []), ...(own.helmFlags ?? [])],
    namespace: textAt(helm, "namespace") || namespace,
  };
}
