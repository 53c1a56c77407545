import type { Stats } from "node:fs";
import { mkdir, readdir, readFile, readlink, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, normalize, relative, resolve, sep } from "node:path";
import { mapInSlices } from "../../async/give-way";
import { isWithin } from "../../config/roots";
import type { Json } from "../../manifest/json";
import { MAX_BYTES } from "../../manifest/limits/limits";
import { decodeText, readDocuments, readManifests, type Manifest } from "../../manifest/parse";
import { FetchError } from "../../model/error";
import { gathering } from "./remote-error";

const MAX_FILES = 50_000;
const MAX_LINKS = 40;

/** Opens files from elsewhere, when the first of them is wanted. */
type Mount = () => Promise<Inputs>;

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

  readonly #mounts: Map<string, Mount>;
  readonly #mounted = new Map<string, Promise<Inputs>>();

  /** `root` is a real path. `submodules` are by their paths from it. */
  constructor(
    readonly root: string,
    private readonly submodules: ReadonlyMap<string, Mount> = new Map(),
    /** Each path that this reader or a `fresh` one was asked for. `.` stands for everything. */
    readonly sought: Set<string> = new Set(),
  ) {
    this.#mounts = new Map(submodules);
  }

  /** Another reader of the same files, which has read none yet. */
  fresh(): Inputs {
    return new Inputs(this.root, this.submodules, this.sought);
  }

  /** Makes files from elsewhere appear as a folder. No link among them can lead out of it. */
  mount(folder: string, open: Mount): void {
    this.#mounts.set(folder, open);
  }

  /** Adds a file that came from elsewhere. */
  put(path: string, bytes: Buffer): void {
    if (!this.files.has(path)) this.#take(bytes.length);
    this.files.set(path, bytes);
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
    this.#take(stats.size);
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
      await gathering((await readdir(real).catch(unreadable(path))).sort(), async (name) => {
        const entry = join(path, name);
        if (!enters(name, entry)) return;
        const stats = await stat(join(real, name)).catch(async () => (await this.#inMount(entry)) && this.look(entry));
        if (stats?.isDirectory()) await visit(entry, [...above, real]);
        else if (takes(name)) await this.add(entry);
      });
    };
    await visit(folder, []);
  }

  async copyTo(folder: string): Promise<void> {
    for (const [path, bytes] of this.files) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), bytes);
    }
  }

  #take(bytes: number): void {
    this.#room -= bytes;
    if (this.#room < 0) throw new FetchError("The files to render are larger than the limit of 128 MiB.");
  }

  /** The mounted files that a path leads into, itself or by links, and its path among them. */
  async #inMount(path: string, links: number = 0): Promise<[Inputs, string] | undefined> {
    if (this.#mounts.size === 0 || links > MAX_LINKS || leaves(path)) return undefined;
    const names = normalize(path).split(sep);
    for (let count = 1; count <= names.length; count++) {
      const [above, rest] = [join(...names.slice(0, count)), names.slice(count)];
      const mount = this.#mounts.get(above);
      if (mount) {
        const opened = this.#mounted.get(above) ?? mount();
        this.#mounted.set(above, opened);
        return [await opened, join(".", ...rest)];
      }
      const target = await readlink(join(this.root, above)).catch(() => undefined);
      if (target !== undefined)
        return isAbsolute(target) ? undefined : this.#inMount(join(dirname(above), target, ...rest), links + 1);
    }
    return undefined;
  }

  async #resolve(path: string): Promise<string | undefined> {
    if (++this.#visits > 4 * MAX_FILES || this.files.size >= MAX_FILES)
      throw new FetchError("There are more files to render than the limit of 50,000.");
    const full = resolve(this.root, path);
    // Even a path that leaves and comes back by name is refused: in a copy it would lead elsewhere.
    if (leaves(path)) throw new FetchError(`${path} is outside the source's repository or root.`);
    this.sought.add(normalize(`${path}/.`));
    const mounted = await this.#inMount(path);
    if (mounted) return mounted[0].#resolve(mounted[1]);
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

function leaves(path: string): boolean {
  return isAbsolute(path) || normalize(path).split(sep)[0] === "..";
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
