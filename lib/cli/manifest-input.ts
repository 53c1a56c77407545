import { createReadStream, statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { Option, type Command } from "commander";
import { MAX_BYTES, MIB } from "../manifest/limits/limits";
import { decodeText, parseManifests, refuseDuplicates, type Manifest } from "../manifest/parse";
import { withoutRepeatedHooks } from "../sources/checks";
import { isManifestFile, isVisible } from "../sources/render/inputs";
import { parseText, parseTexts } from "./settings";

export interface InputFlags {
  filename?: string[];
  recursive?: true;
  kustomize?: string;
}

export function withInputOptions(command: Command): Command {
  return command
    .option("-f, --filename <path>", "file, folder or - (stdin); may be repeated", parseTexts)
    .option("-R, --recursive", "read the folders inside a folder too")
    .addOption(
      new Option("-k, --kustomize <folder>", "kustomization to build")
        .argParser(parseText)
        .conflicts(["filename", "recursive"]),
    );
}

export async function readInput({ filename, recursive, kustomize }: InputFlags): Promise<Manifest[]> {
  if (kustomize !== undefined) {
    const { renderFolder } = await import("../sources/render/render");
    const manifests = await renderFolder(kustomize, { renderer: "kustomize" });
    if (manifests.length === 0) throw new Error(`There are no manifests in ${kustomize}.`);
    return manifests;
  }
  if (!filename) throw new Error("Name the manifests with -f or -k.");
  return readManifestFiles(filename, recursive ?? false);
}

/** The objects in files, folders and `-` (stdin). A file that is reached twice is read once. */
export async function readManifestFiles(paths: readonly string[], recursive: boolean = true): Promise<Manifest[]> {
  const seen = new Set<string>();
  const parsed: Manifest[][] = [];
  let room = MAX_BYTES;

  for (const path of new Set(paths)) {
    for await (const file of path === "-" ? [path] : filesAt(path, seen, recursive)) {
      const chunks: Buffer[] = [];
      for await (const chunk of (file === "-" ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
        room -= chunk.length;
        if (room < 0) throw new Error(`The manifests are larger than the limit of ${MAX_BYTES / MIB} MiB.`);
        chunks.push(chunk);
      }
      const name = file === "-" ? "stdin" : file;
      parsed.push(parseManifests(decodeText(Buffer.concat(chunks), name), name));
    }
  }
  const manifests = withoutRepeatedHooks(parsed.flat());
  // Most likely a wrong path or a failed `helm template |`, and it would orphan everything that was loaded before.
  if (manifests.length === 0) throw new Error(`There are no manifests in ${paths.join(", ")}.`);
  refuseDuplicates(manifests);
  return manifests;
}

async function* filesAt(path: string, seen: Set<string>, recursive: boolean): AsyncGenerator<string> {
  const stats = await stat(path, { bigint: true }).catch((cause: unknown) => {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(code === "ENOENT" ? `There is no file or folder at ${path}.` : message, { cause });
  });
  const identity = `${stats.dev}:${stats.ino}`;
  if (seen.has(identity)) return;
  seen.add(identity);
  if (!stats.isDirectory()) {
    yield path;
    return;
  }

  for (const name of (await readdir(path)).filter(isVisible).sort()) {
    const entry = join(path, name);
    const isFolder = statSync(entry, { throwIfNoEntry: false })?.isDirectory();
    if (isFolder ? recursive : isManifestFile(name)) yield* filesAt(entry, seen, recursive);
  }
}
