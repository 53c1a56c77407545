import { Option, type Command } from "commander";
import type { Manifest } from "../manifest/parse";
import { readManifestFiles } from "./manifest-files";
import { parseText } from "./settings";

export interface InputFlags {
  filename?: string[];
  recursive?: true;
  kustomize?: string;
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, parseText(text)];
}

export function withInputOptions(command: Command): Command {
  return command
    .option("-f, --filename <path>", "file, folder or - (stdin); may be repeated", repeated)
    .option("-R, --recursive", "read the folders inside a folder too")
    .addOption(
      new Option("-k, --kustomize <folder>", "kustomization to build")
        .argParser(parseText)
        .conflicts(["filename", "recursive"]),
    );
}

export async function readInput({ filename, recursive, kustomize }: InputFlags): Promise<Manifest[]> {
  if (kustomize !== undefined) {
    const { renderFolder } = await import("../fetch/render");
    const manifests = await renderFolder(kustomize, { renderer: "kustomize" });
    if (manifests.length === 0) throw new Error(`There are no manifests in ${kustomize}.`);
    return manifests;
  }
  if (!filename) throw new Error("Name the manifests with -f or -k.");
  return readManifestFiles(filename, recursive ?? false);
}
