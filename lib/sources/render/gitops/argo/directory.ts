import { dirname, relative } from "node:path";
import { textAt, type JsonObject } from "../../../../manifest/json";
import { decodeText, ManifestError, type Manifest } from "../../../../manifest/parse";
import { FetchError } from "../../../../model/error";
import { manifestsOf, type Inputs } from "../../inputs";
import { looseGlob } from "../globs";
import type { Scope } from "../scope";
import { listing, type Tree } from "../tree";

/** A folder of plain manifests, as Argo CD reads it. */
export async function directory(
  inputs: Inputs,
  folder: string,
  settings: JsonObject,
  { nameOf }: Tree,
  scope: Scope,
): Promise<Manifest[]> {
  const [include, exclude] = [
    looseGlob(textAt(settings, "include") || "*"),
    looseGlob(textAt(settings, "exclude") ?? ""),
  ];
  const { files } = await listing(inputs, folder, (path) => settings.recurse === true || dirname(path) === folder);
  const manifests: Manifest[][] = [];
  for (const path of files.filter((each) => /\.(ya?ml|json|jsonnet)$/.test(each))) {
    const [inner, file] = [relative(folder, path), nameOf(path)];
    if (!include(inner) || exclude(inner)) continue;
    if (path.endsWith(".jsonnet")) {
      scope.problems.push(new FetchError(`${file} is Jsonnet, which Driftgate does not run.`));
      continue;
    }
    const bytes = await inputs.add(path);
    try {
      const text = decodeText(bytes, file);
      if (looksLikeManifest(text)) manifests.push(await manifestsOf(text, file));
    } catch (error) {
      if (!(error instanceof ManifestError)) throw error;
      scope.problems.push(error);
    }
  }
  return manifests.flat();
}

/** Argo CD passes over any other file. */
export function looksLikeManifest(text: string): boolean {
  return (
    ["apiVersion", "kind", "metadata"].every((key) => text.includes(key)) &&
    !text.includes("+argocd:skip-file-rendering")
  );
}
