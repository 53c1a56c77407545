import { join } from "node:path";
import { describeRef, refOf, type KubeObject, type ObjectRef } from "../../../../manifest/identity";
import { get, listAt, textAt, type JsonObject } from "../../../../manifest/json";
import { FetchError } from "../../../../model/error";
import type { Inputs } from "../../inputs";
import type { Scope } from "../scope";
import { fromTop, overlay, remoteTree, type Tree } from "../tree";
import { merged, objectAt, textsAt, valuesIn } from "../values";
import { filesOf, referenceIn, sourceAt } from "./sources";

interface Chart extends Pick<Tree, "nameOf"> {
  inputs: Inputs;
  folder: string;
}

/** A HelmRelease's chart, as source-controller would package it. */
export async function chartOf(release: KubeObject, scope: Scope): Promise<Chart> {
  const reference = get(release, "spec", "chartRef");
  if (!reference) return packaged(release, objectAt(release, "spec", "chart", "spec"), scope);
  const ref = referenceIn(release, reference);
  if (ref.kind === "HelmChart") {
    const chart = await required(ref, scope);
    return packaged(chart, objectAt(chart, "spec"), scope);
  }
  if (ref.kind === "OCIRepository" && !sourceAt(ref, scope)) throw undefinedSource(ref);
  const tree = await filesOf(ref, scope);
  return withBuild(tree, ".", tree.digest?.replace(/^\w+:/, "").slice(0, 12));
}

/** `spec` is that of a HelmChart. */
async function packaged(holder: KubeObject, spec: JsonObject, scope: Scope): Promise<Chart> {
  const ref = referenceIn(holder, spec.sourceRef);
  const name = textAt(spec, "chart") ?? "";
  const isPublished = ref.kind === "HelmRepository";
  let tree: Tree;
  if (isPublished) {
    const url = textAt(await required(ref, scope), "spec", "url") ?? "";
    tree = remoteTree(
      await scope.run.remotes.chart({ url, name, version: textAt(spec, "version") || undefined }),
      name,
    );
  } else tree = await filesOf(ref, scope);
  const build = !isPublished && spec.reconcileStrategy === "Revision" ? tree.revision?.()?.slice(0, 12) : undefined;
  // Together they take the place of the chart's own values.yaml.
  const files = textsAt(spec, "valuesFiles").map(fromTop);
  const generation = files.length > 0 ? await generationOf(holder, scope) : undefined;
  const marks = [build, generation].filter(Boolean).join(".");
  const chart = await withBuild(tree, isPublished ? "." : fromTop(name), marks || undefined);

  const reader = await tree.open();
  let values: JsonObject = {};
  for (const file of files)
    if (spec.ignoreMissingValuesFiles !== true || (await reader.look(file)))
      values = merged(values, valuesIn(await reader.add(file), file));
  if (files.length > 0) overlay(chart.inputs, join(chart.folder, "values.yaml"), values);
  return chart;
}

/** A chart that Flux packages again has its HelmChart's generation in its version. Only the cluster knows that. */
async function generationOf(holder: KubeObject, scope: Scope): Promise<string | undefined> {
  const sight = await scope.live(refOf(holder));
  const status = sight.kind === "found" ? sight.body.status : undefined;
  const version = textAt(listAt(status, "history")[0], "chartVersion") ?? textAt(status, "artifact", "revision");
  return /\+(?:.*\.)?(\d{1,9})$/.exec(version ?? "")?.[1];
}

/** Flux adds a digest or a commit to the chart's version, and charts put that in their labels. */
async function withBuild(tree: Tree, folder: string, build: string | undefined): Promise<Chart> {
  const inputs = await tree.open();
  const file = join(folder, "Chart.yaml");
  if (build !== undefined) {
    const metadata = valuesIn(await (await tree.open()).add(file), file);
    overlay(inputs, file, { ...metadata, version: `${textAt(metadata, "version")?.split("+")[0]}+${build}` });
  }
  return { inputs, folder, nameOf: tree.nameOf };
}

/** No git repository can stand for it, so one that the folder does not define is looked for in the cluster. */
async function required(ref: ObjectRef, scope: Scope): Promise<KubeObject> {
  const own = sourceAt(ref, scope);
  if (own) return own;
  const sight = await scope.live(ref);
  if (sight.kind !== "found") throw undefinedSource(ref);
  return sight.body as KubeObject;
}

function undefinedSource(ref: ObjectRef): FetchError {
  return new FetchError(`Its chart comes from ${describeRef(ref)}, which the folder does not define.`);
}
