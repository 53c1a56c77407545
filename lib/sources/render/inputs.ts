import type { Stats } from "node:fs";
import { mkdir, readdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, normalize, relative, resolve, sep } from "node:path";
import { mapInSlices } from "../../async/give-way";
import { isWithin } from "../../config/credentials";
import type { Json } from "../../manifest/json";
import { MAX_BYTES } from "../../manifest/limits/limits";
import { decodeText, readDocuments, readManifests, type Manifest } from "../../manifest/parse";
import { FetchError } from "../../model/error";

const MAX_FILES = 50_000;

/** Hidden entries are such things as .github, and the second copy of each file in a mounted ConfigMap. */
export const isVisible = (name: string): boolean => !name.startsWith(".");
export const isManifestFile = (name: string): boolean => /\.(ya?ml|json)$/i.test(name);

/**
 * The files that one rendering reads, by their paths from `root`. Nothing outside `root` can be added, by a path or
 * through a link, and a renderer is given a copy of these files alone.
 */
export class Inputs {
  readonly files = new Map<string, Buffer>();
  /** The real folders in which a change could change the rendering. */
  readonly folders = new Set<string>();
  #room = MAX_BYTES;
  #visits = 0;

  /** `root` is a real path. */
  constructor(readonly root: string) {}

  /** Another reader of the same files, which has read none yet. */
  fresh(): Inputs {
    return new Inputs(this.root);
  }

  /** Undefined if nothing is there. */
  async look(path: string): Promise<Stats | undefined> {
    const real = await this.#resolve(path);
    return real === undefined ? undefined : stat(real);
  }

  async add(path: string): Promise<Buffer> {
    const known = this.files.get(path);
    if (known) return known;
    const real = await this.#resolve(path);
    const stats = real === undefined ? undefined : await stat(real);
    if (real === undefined || !stats?.isFile()) throw new FetchError(`There is no file at ${path}.`);
    this.#room -= stats.size;
    if (this.#room < 0) throw new FetchError("The files to render are larger than the limit of 128 MiB.");
    const bytes = await readFile(real).catch(unreadable(path));
    this.files.set(path, bytes);
    this.folders.add(dirname(real));
    return bytes;
  }

  /** Adds what is under a folder. `enters` is asked of every entry, and `takes` of files. */
  async addAll(
    folder: string,
    enters: (name: string, path: string) => boolean,
    takes: (name: string) => boolean,
  ): Promise<void> {
    const visit = async (path: string, above: string[]): Promise<void> => {
      const real = await this.#resolve(path);
      if (real === undefined) throw new FetchError(`There is no folder at ${path}.`);
      if (above.includes(real)) return;
      this.folders.add(real);
      for (const name of (await readdir(real).catch(unreadable(path))).sort()) {
        const entry = join(path, name);
        if (!enters(name, entry)) continue;
        if ((await stat(join(real, name)).catch(() => undefined))?.isDirectory()) await visit(entry, [...above, real]);
        else if (takes(name)) await this.add(entry);
      }
    };
    await visit(folder, []);
  }

  async copyTo(folder: string): Promise<void> {
    for (const [path, bytes] of this.files) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), bytes);
    }
  }

  async #resolve(path: string): Promise<string | undefined> {
    if (++this.#visits > 4 * MAX_FILES || this.files.size >= MAX_FILES)
      throw new FetchError("There are more files to render than the limit of 50,000.");
    const full = resolve(this.root, path);
    // Even a path that leaves and comes back by name is refused: in a copy it would lead elsewhere.
    if (isAbsolute(path) || normalize(path).split(sep)[0] === "..")
      throw new FetchError(`${path} is outside the source's repository or root.`);
    const real = await realpath(full).catch((error: unknown) =>
      ["ENOENT", "ENOTDIR"].includes(codeOf(error)) ? undefined : unreadable(path)(error),
    );
    if (real !== undefined && !isWithin(this.root, real))
      throw new FetchError(`${path} is a link that leads outside the source's repository or root.`);
    // Its config often holds the token that the checkout was cloned with.
    if (real !== undefined && relative(this.root, real).toLowerCase().split(sep).includes(".git"))
      throw new FetchError(`${path} leads into .git, which is never read.`);
    return real;
  }
}

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new FetchError(`${path} cannot be read (${codeOf(error)}).`);
  };
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "unknown";
}

/** Pauses now and then, so that pages are served meanwhile. */
export function manifestsOf(text: string, file?: string): Promise<Manifest[]> {
  return mapInSlices(readManifests(text, file), (manifest) => manifest);
}

export function documentsOf(bytes: Buffer, file: string): Json[] {
  return [...readDocuments(decodeText(bytes, file), file)].map(({ value }) => value);
}
