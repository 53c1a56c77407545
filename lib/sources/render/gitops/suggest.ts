import { join } from "node:path";
import type { Renderer } from "../../../model/records";
import type { Inputs } from "../inputs";
import { isManifestFile, isVisible } from "../inputs";
import { kustomizationIn } from "../kustomization";
import { listing } from "./tree";

const MOST_FILES = 500;
const DEEPEST = 3;

const SIGNS = [
  [
    "flux",
    /apiVersion"?:\s*["']?(kustomize|helm)\.toolkit\.fluxcd\.io\//,
    /kind"?:\s*["']?(Kustomization|HelmRelease)\b/,
  ],
  ["argocd", /apiVersion"?:\s*["']?argoproj\.io\//, /kind"?:\s*["']?Application(Set)?\b/],
] as const;

/** The renderer of a source that names none. It never follows Flux or Argo CD, so such a source stays as it is. */
export async function defaultRenderer(inputs: Inputs, folder: string): Promise<"helm" | "kustomize" | "plain"> {
  if (await inputs.look(join(folder, "Chart.yaml"))) return "helm";
  return (await kustomizationIn(inputs, folder)) === undefined ? "plain" : "kustomize";
}

/** The renderer that shows most of what a folder deploys, by a look at its topmost files. It renders nothing. */
export async function suggestRenderer(inputs: Inputs, folder: string): Promise<Renderer> {
  const reader = inputs.fresh();
  const own = await defaultRenderer(reader, folder);
  const depthOf = (path: string): number => path.split("/").length;
  const deepest = depthOf(join(folder, "file")) + DEEPEST;
  const { files } = await listing(
    reader,
    folder,
    (path) => isVisible(path.split("/").at(-1) ?? "") && depthOf(path) <= deepest,
  );
  const topmost = files.filter(isManifestFile).sort((a, b) => depthOf(a) - depthOf(b));
  for (const path of topmost.slice(0, MOST_FILES)) {
    // Indented lines are not an object's own type. Those of a CRD would otherwise count.
    const lines = (await reader.add(path)).toString().split("\n");
    const text = lines.filter((line) => path.endsWith(".json") || !/^\s/.test(line.replace("\uFEFF", ""))).join("\n");
    const [renderer] = SIGNS.find(([, group, kind]) => group.test(text) && kind.test(text)) ?? [];
    // Flux's folders are never charts, but an app of apps often is.
    if (renderer && (renderer === "argocd" || own !== "helm")) return renderer;
  }
  return own;
}
