import { join } from "node:path";
import type { Inputs } from "./inputs";
import { RemoteError, type Remotes } from "./remotes";

/** What Kustomize would fetch. */
export const REMOTE = /^[a-z][a-z0-9+.-]*::?\/\/|^git::|^[\w.-]+@[\w.-]+:|^github\.com[:/]/i;
/** Among a rendering's inputs, the folder in which what was fetched appears. */
export const FETCHED = ".remotes";

interface Base {
  url: string;
  folder: string;
  ref: string | undefined;
  /** Whether nothing but a repository is written so. */
  isMarked: boolean;
}

/** Splits a remote base as Kustomize does. */
export function parseBase(reference: string): Base {
  const [, address = "", query = ""] = /^(?:git::)?([^?]*)\??(.*)$/is.exec(reference) ?? [];
  const full = address.replace(/^github\.com[:/]/i, "https://github.com/");
  const [, host = "", path = ""] = /^(file:\/\/|[\w+.-]+:\/\/[^/]*\/|[^/:]*:)(.*)$/is.exec(full) ?? [];
  const marked = [/^(.*?_git\/[^/]*)(.*)$/s, /^(.*?)\/\/(.*)$/s, /^(.*?\.git)(\/.*|)$/s]
    .map((pattern) => pattern.exec(path))
    .find(Boolean);
  const unmarked = /^file:/i.test(host) ? null : /^(\/?[^/]*\/[^/]*)(.*)$/s.exec(path);
  const [, repository = path, folder = ""] = marked ?? unmarked ?? [];
  const settings = new URLSearchParams(query);
  const ref = settings.get("ref") || settings.get("version") || undefined;
  const isMarked = Boolean(marked) || ref !== undefined || !/^https?:/i.test(reference);
  return { url: host + repository, folder: join(".", folder), ref, isMarked };
}

/** Fetches a file. Gives its path among the inputs. */
export async function addRemoteFile(inputs: Inputs, remotes: Remotes, address: string): Promise<string> {
  const bytes = await remotes.file(address);
  let path = join(FETCHED, nameOf(address));
  // Addresses may differ in their queries alone, which a name must not show.
  while (inputs.files.get(path)?.equals(bytes) === false) path += "~";
  inputs.put(path, bytes);
  return path;
}

/** Fetches an entry of `resources`, which is a repository's folder or a single file. Gives its path among the inputs. */
export async function addRemoteResource(inputs: Inputs, remotes: Remotes, reference: string): Promise<string> {
  const { url, folder, ref, isMarked } = parseBase(reference);
  const isWeb = /^https?:/i.test(reference);
  if (isWeb && /\.(ya?ml|json)$/i.test(reference.replace(/[?#].*/s, "")) && !/\.git\//.test(reference))
    return addRemoteFile(inputs, remotes, reference);
  if (folder.split("/")[0] === "..") throw new RemoteError("invalid", `A base's folder lies outside ${nameOf(url)}.`);
  try {
    const repository = await remotes.repository({ url, ref });
    const top = join(FETCHED, `${nameOf(url)}@${encodeURIComponent(ref ?? "HEAD")}`);
    inputs.mount(top, () => repository.open());
    return join(top, folder);
  } catch (error) {
    if (isMarked || !(error instanceof RemoteError)) throw error;
    // Nothing says which it is. A forge answers a folder's address with a page, which is no manifest.
    const bytes = await remotes.file(reference).catch((other: unknown) => {
      throw other instanceof RemoteError ? error : other;
    });
    if (/^\s*</.test(bytes.toString("utf8", 0, 1000))) throw error;
    return addRemoteFile(inputs, remotes, reference);
  }
}

/** An address as a path that a reviewer recognises, with no login or query. */
function nameOf(address: string): string {
  const plain = address.replace(/[?#].*/s, "").replace(/^([\w+.-]+:\/\/)?([^/]*@)?/, "");
  const names = plain.split("/").filter((name) => !/^\.*$/.test(name));
  return names.map((name) => name.replace(/[^\w.+-]/g, "_").replace(/\.git$/i, "")).join("/");
}
