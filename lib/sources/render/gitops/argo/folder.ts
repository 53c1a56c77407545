import { basename, dirname, relative } from "node:path";
import { literalGlob } from "../../../../text/glob";
import { isManifestFile, isVisible, type Inputs } from "../../inputs";
import { listing } from "../tree";
import { looksLikeManifest } from "./directory";

const PACKAGE = /^(Chart\.yaml|kustomization\.ya?ml)$/;
const APPLICATION = /^kind:\s*["']?Application(Set)?\b/m;

/**
 * What to exclude from a plain folder of Applications. Their files of values often lie beside them, and so do their
 * charts and kustomizations.
 */
export async function besideApplications(inputs: Inputs, folder: string): Promise<string[]> {
  const reader = inputs.fresh();
  const files = (await listing(reader, folder, (path) => isVisible(basename(path)))).files.filter(isManifestFile);
  const [others, applications] = [[] as string[], [] as string[]];
  for (const path of files) {
    const text = (await reader.add(path)).toString();
    // A file that is not text at all is left to fail with its cause.
    if (!looksLikeManifest(text) && !PACKAGE.test(basename(path)) && !/\0|^version \S+\/spec\/v1/.test(text))
      others.push(path);
    if (APPLICATION.test(text)) applications.push(path);
  }
  const packages = files
    .filter((path) => PACKAGE.test(basename(path)))
    .map(dirname)
    .filter((holder) => !applications.some((path) => path.startsWith(`${holder}/`)));
  return [...others, ...packages].map((path) => `/${literalGlob(relative(folder, path))}`);
}
