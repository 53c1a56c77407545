import { createReadStream, existsSync, statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { glob } from "tinyglobby";
import { MAX_BYTES, MIB } from "../manifest/limits/limits";
import { decodeText, parseManifests, refuseDuplicates, type Manifest } from "../manifest/parse";
import { withoutRepeatedHooks } from "../sources/checks";
import { isManifestFile, isVisible } from "../sources/render/inputs";
import { runTogether } from "../sources/run-together";
import { say } from "./terminal";

interface Found {
  file: string;
  /** It was reached through a hidden name that nobody typed. */
  hidden: boolean;
}

/** The objects in files, folders and `-` (stdin). A file that is reached twice is read once. */
export async function readManifestFiles(given: readonly string[], recursive: boolean = true): Promise<Manifest[]> {
  const seen = new Set<string>();
  const parsed: Manifest[][] = [];
  let room = MAX_BYTES;

  for (const path of new Set((await Promise.all(given.map(pathsIn))).flat())) {
    const start = { file: path, hidden: false };
    for await (const { file, hidden } of path === "-" ? [start] : filesAt(start, seen, recursive)) {
      const chunks: Buffer[] = [];
      for await (const chunk of (file === "-" ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
        room -= chunk.length;
        if (room < 0) throw new Error(`The manifests are larger than the limit of ${MAX_BYTES / MIB} MiB.`);
        chunks.push(chunk);
      }
      const [bytes, name] = [Buffer.concat(chunks), file === "-" ? "stdin" : file];
      if (!hidden || mentionsApiVersion(bytes)) parsed.push(parseManifests(decodeText(bytes, name), name));
    }
  }
  const manifests = parsed.flat();
  // Most likely a wrong path or a failed `helm template |`, and it would orphan everything that was loaded before.
  if (manifests.length === 0) throw new Error(`There are no manifests in ${given.join(", ")}.`);
  refuseDuplicates(withoutRepeatedHooks(manifests));
  for (const { message } of runTogether(manifests)) say(`Warning: ${message}`);
  return manifests;
}

/** As in kubectl, one `-f` may list paths with commas, and a path that does not exist may be a pattern. */
async function pathsIn(given: string): Promise<string[]> {
  if (given === "-" || existsSync(given)) return [given];
  const parts = given.split(",").filter(Boolean);
  if (parts.length > 1) return (await Promise.all(parts.map(pathsIn))).flat();
  if (!/[*?[]/.test(given)) return parts;
  const options = { dot: true, onlyFiles: false, expandDirectories: false, absolute: given.startsWith("/") };
  const matches = await glob(given, options);
  if (matches.length === 0) throw new Error(`Nothing matches the pattern ${given}.`);
  return matches.sort();
}

/** Most hidden files are other tools' settings, such as `.sops.yaml`. The zeros are those of UTF-16. */
function mentionsApiVersion(bytes: Buffer): boolean {
  return bytes.toString("latin1").replaceAll("\0", "").includes("apiVersion");
}

async function* filesAt(found: Found, seen: Set<string>, recursive: boolean): AsyncGenerator<Found> {
  const path = found.file;
  const stats = await stat(path, { bigint: true }).catch((cause: unknown) => {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(code === "ENOENT" ? `There is no file or folder at ${path}.` : message, { cause });
  });
  const identity = `${stats.dev}:${stats.ino}`;
  if (seen.has(identity)) return;
  seen.add(identity);
  if (!stats.isDirectory()) {
    yield found;
    return;
  }

  const names = (await readdir(path)).sort();
  // Hidden ones last, so that a mounted ConfigMap's files go by their own names. An editor's lock is a link to nothing.
  const hidden = names.filter((name) => !isVisible(name) && name !== ".git" && existsSync(join(path, name)));
  for (const name of [...names.filter(isVisible), ...hidden]) {
    const file = join(path, name);
    const isFolder = statSync(file, { throwIfNoEntry: false })?.isDirectory();
    if (isFolder ? recursive : isManifestFile(name))
      yield* filesAt({ file, hidden: found.hidden || !isVisible(name) }, seen, recursive);
  }
}
