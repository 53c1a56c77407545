import { refOf, type KubeObject } from "../../../../manifest/identity";
import { entriesAt, get, listAt, objectOf, textAt, type JsonObject } from "../../../../manifest/json";
import type { Manifest } from "../../../../manifest/parse";
import type { Scope } from "../scope";

/** What becomes of a chart's `crds` folder. Unless told to, helm-controller creates them on install and never again. */
export async function definitionsOf(
  release: KubeObject,
  manifests: Manifest[],
  scope: Pick<Scope, "live">,
): Promise<Manifest[]> {
  const spec = get(release, "spec");
  const onInstall = textAt(spec, "install", "crds") || (get(spec, "install", "skipCRDs") === true ? "Skip" : "Create");
  const onUpgrade = textAt(spec, "upgrade", "crds") || "Skip";
  if (manifests.length === 0 || (onInstall === "Skip" && onUpgrade === "Skip")) return [];
  const own = await scope.live(refOf(release));
  const isInstalled = own.kind === "found" && listAt(own.body, "status", "history").length > 0;
  const policy = isInstalled ? onUpgrade : onInstall;
  if (policy === "CreateReplace") return manifests;

  const definitions: Manifest[] = [];
  for (const { object, origin } of manifests) {
    const sight = await scope.live(refOf(object));
    if (sight.kind === "found") definitions.push({ object: asItStands(object, sight.body), origin });
    else if (policy !== "Skip") definitions.push({ object, origin });
  }
  return definitions;
}

/** The live object's values, in the parts that the chart states. */
function asItStands(object: KubeObject, live: JsonObject): KubeObject {
  const kept = (...path: string[]): JsonObject =>
    objectOf(entriesAt(object, ...path).map(([key]) => [key, get(live, ...path, key)]));
  const marks = ["labels", "annotations"].filter((key) => key in object.metadata);
  const metadata = { ...object.metadata, ...objectOf(marks.map((key) => [key, kept("metadata", key)])) };
  return { ...kept(), apiVersion: object.apiVersion, kind: object.kind, metadata };
}
