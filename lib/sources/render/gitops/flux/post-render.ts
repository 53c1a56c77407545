import { conventionFor } from "../../../../kinds/conventions";
import { get, listAt, type JsonObject } from "../../../../manifest/json";
import type { Manifest } from "../../../../manifest/parse";
import { withoutProvenance } from "../../../../manifest/provenance";
import { foldStringData, scrub } from "../../../../manifest/secret";
import { FetchError } from "../../../../model/error";
import { Inputs } from "../../inputs";
import { withProvenanceOf } from "../../patched";
import type { Scope } from "../scope";
import { overlay } from "../tree";
import { objectAt } from "../values";
import { layKustomization, withCommonMetadata } from "./kustomization";

/** Passes what a chart's templates gave through a HelmRelease's `postRenderers` and `commonMetadata`. */
export async function postRendered(manifests: Manifest[], spec: JsonObject, scope: Scope): Promise<Manifest[]> {
  const isSpared = ({ object }: Manifest): boolean =>
    spec.postRenderStrategy === "nohooks" && conventionFor(["hook"], object) !== null;
  let passing = manifests.filter((manifest) => !isSpared(manifest));
  for (const renderer of listAt(spec, "postRenderers"))
    if (get(renderer, "kustomize")) passing = await kustomized(passing, objectAt(renderer, "kustomize"), scope);
  return [...withCommonMetadata(passing, spec), ...manifests.filter(isSpared)];
}

async function kustomized(manifests: Manifest[], settings: JsonObject, scope: Scope): Promise<Manifest[]> {
  const inputs = new Inputs(scope.run.scratch);
  const byFile = new Map(manifests.map((manifest, index) => [`${index}.yaml`, manifest]));
  for (const [file, { object }] of byFile) overlay(inputs, file, withoutProvenance(object));
  overlay(inputs, "kustomization.yaml", { resources: [...byFile.keys()] });
  await layKustomization(inputs, ".", settings, () => Promise.resolve(false));
  const built = await scope
    .kustomize(inputs, ".", (file) => file)
    .catch((error: unknown) => {
      if (!(error instanceof FetchError)) throw error;
      const objects = manifests.map(({ object }) => object);
      throw new FetchError(`Its post-renderer failed. ${scrub(error.message, objects)}`);
    });
  return built.map(({ object, origin }) => {
    const before = byFile.get(origin.file ?? "");
    return before
      ? { object: withProvenanceOf(before.object, foldStringData(object)), origin: before.origin }
      : { object, origin };
  });
}
