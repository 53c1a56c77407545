import { InvalidArgumentError, Option, type Command } from "commander";
import { get } from "../manifest/json";
import type { Manifest } from "../manifest/parse";
import { fitsSelector, parseSelector } from "../rules/rule";
import type { ClusterAccess } from "../sources/render/recipe";
import { readManifestFiles } from "./manifest-files";
import { parseText, parseTexts } from "./settings";

export interface InputFlags {
  filename?: string[];
  recursive?: true;
  kustomize?: string;
}

export function withInputOptions(command: Command): Command {
  return command
    .option("-f, --filename <path>", "file, folder, pattern or - (stdin); may be repeated", parseTexts)
    .option("-R, --recursive", "read the folders inside a folder too")
    .addOption(
      new Option("-k, --kustomize <folder>", "kustomization to build")
        .argParser(parseText)
        .conflicts(["filename", "recursive"]),
    );
}

/** `cluster` is for a kustomization's charts. */
export async function readInput(
  { filename, recursive, kustomize }: InputFlags,
  cluster?: ClusterAccess,
): Promise<Manifest[]> {
  if (kustomize !== undefined) {
    const { renderFolder } = await import("../sources/render/render");
    const manifests = await renderFolder(kustomize, { renderer: "kustomize", cluster });
    if (manifests.length === 0) throw new Error(`There are no manifests in ${kustomize}.`);
    return manifests;
  }
  if (!filename) throw new Error("Name the manifests with -f or -k.");
  return readManifestFiles(filename, recursive ?? false);
}

export function selectorOption(description: string): Option {
  return new Option("-l, --selector <labels>", description).argParser((text) => {
    try {
      parseSelector(text);
      return text;
    } catch (error) {
      throw new InvalidArgumentError(`${(error as SyntaxError).message}.`);
    }
  });
}

export function selected(manifests: Manifest[], selector: string | undefined): Manifest[] {
  if (selector === undefined) return manifests;
  const fitting = manifests.filter(({ object }) => fitsSelector(selector, get(object.metadata, "labels")));
  if (fitting.length === 0) throw new Error(`No manifest has labels that fit ${selector}.`);
  return fitting;
}
