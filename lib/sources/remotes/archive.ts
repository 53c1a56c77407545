import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { MAX_BYTES } from "../../manifest/limits/limits";
import { RemoteError } from "../render/remotes";

const MAX_FILES = 50_000;

type Files = Map<string, Buffer>;

const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** The files of a .tgz or .tar, by their paths. `what` names it in errors. */
export async function unpack(archive: Buffer, what: string): Promise<Files> {
  const refuse = (why: string): RemoteError => new RemoteError("invalid", `${what} ${why}.`);
  const tar = isGzip(archive)
    ? await promisify(gunzip)(archive, { maxOutputLength: MAX_BYTES }).catch((error: unknown) => {
        throw refuse(
          (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE"
            ? "unpacks to more than the limit of 128 MiB"
            : "is damaged",
        );
      })
    : archive;
  // The parser would unpack it again, without a limit.
  if (isGzip(tar)) throw refuse("is not a tar archive");

  const files: Files = new Map();
  let count = 0;
  function whyRefused(entry: ReadEntry, path: string): string | null {
    const quoted = JSON.stringify(entry.path.slice(0, 200));
    if (++count > MAX_FILES) return "holds more than the limit of 50,000 files";
    if (/^\/|^\.\.(\/|$)|\0/.test(path)) return `holds ${quoted}, which lies outside it`;
    return /^(Directory|(Old|Contiguous)?File)$/.test(entry.type) ? null : `holds ${quoted}, which is no plain file`;
  }
  function take(entry: ReadEntry): void {
    const path = posix.normalize(entry.path.replaceAll("\\", "/"));
    const why = whyRefused(entry, path);
    const chunks: Buffer[] = [];
    if (why !== null) parser.abort(refuse(why));
    else if (entry.type === "Directory") entry.resume();
    else entry.on("data", (chunk) => chunks.push(chunk)).on("end", () => files.set(path, Buffer.concat(chunks)));
  }
  const parser = new Parser({ strict: true, brotli: false, zstd: false, onReadEntry: take });
  await new Promise((succeed, fail) => parser.on("end", succeed).on("error", fail).end(tar)).catch((error: unknown) => {
    throw error instanceof RemoteError ? error : refuse("is damaged, or is not a tar archive");
  });
  return files;
}

/** A packed chart has one folder, which is taken off. */
export async function unpackChart(archive: Buffer, what: string): Promise<Files> {
  const files = new Map(
    [...(await unpack(archive, what))].map(([path, bytes]) => [path.replace(/^[^/]*\//, ""), bytes]),
  );
  if (!files.has("Chart.yaml")) throw new RemoteError("invalid", `${what} is not a chart: it has no Chart.yaml.`);
  return files;
}

export async function writeFiles(folder: string, files: Files, what: string): Promise<void> {
  try {
    for (const [path, bytes] of files) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), bytes);
    }
  } catch (error) {
    throw new RemoteError("invalid", `${what} cannot be unpacked (${(error as NodeJS.ErrnoException).code}).`);
  }
}
