import { bestMatch } from "../remotes/versions";
import { RemoteError, type WantedRepository } from "../render/remotes";
import type { GitSession } from "./session";

/** SHA-1 or SHA-256. */
const HASH = /^([0-9a-f]{40}|[0-9a-f]{64})$/i;
const NAME = /^(?![-+])(?!.*\.\.)[^\s\p{Cc}~^:?*[\\]+$/u;
const OWN = /^(HEAD$|refs\/(heads|tags)\/)/;

/** What to fetch, and the hash that it has now. */
export interface Ref {
  name: string;
  hash: string;
  /** Whether it is the default branch. */
  isDefault?: boolean;
}

export type WantedRef = Omit<WantedRepository, "url">;

/** A commit needs no question to the server. */
export function commitRef({ ref = "", semver }: WantedRef): Ref | undefined {
  return !semver && HASH.test(ref) ? { name: ref.toLowerCase(), hash: ref.toLowerCase() } : undefined;
}

/** A branch wins over a tag of the same name. */
export async function resolveRef({ git }: GitSession, { ref: given, semver }: WantedRef): Promise<Ref> {
  if (semver) {
    const listed = hashesIn(await git(["ls-remote", "--tags", "--refs", "origin"]));
    const tags = [...listed.keys()].map((name) => name.slice("refs/tags/".length));
    const name = `refs/tags/${bestMatch(tags, semver, "The repository")}`;
    return { name, hash: listed.get(name) ?? "" };
  }

  const ref = given || "HEAD";
  if (!NAME.test(ref)) throw new RemoteError("invalid", `${JSON.stringify(ref)} is not the name of a branch or tag.`);
  const names = ref === "HEAD" || ref.startsWith("refs/") ? [ref] : [`refs/heads/${ref}`, `refs/tags/${ref}`];
  const printed = await git(["ls-remote", "--symref", "origin", "HEAD", ...names]);
  const [listed, main = "HEAD"] = [hashesIn(printed), /^ref: (refs\/\S+)\tHEAD$/m.exec(printed)?.[1]];
  for (const name of names) {
    const hash = listed.get(name);
    const isDefault = name === "HEAD" || name === main;
    if (hash !== undefined) return { name: isDefault ? main : name, hash, isDefault };
  }
  if (ref === "HEAD")
    throw new RemoteError("not-found", "The repository has no default branch. Name a branch, tag or commit.");
  const hint = /^[0-9a-f]{7,}$/.test(ref) ? " For a commit, give all 40 digits, or all 64." : "";
  throw new RemoteError("not-found", `The repository has no branch or tag named ${JSON.stringify(ref)}.${hint}`);
}

/** Hosts serve a fork's commits under refs of their own, such as `refs/pull/7/head`, and by hash. */
export async function mayBeOfFork({ git }: GitSession, { name, hash }: Ref): Promise<boolean> {
  if (OWN.test(name)) return false;
  const listed = [...hashesIn(await git(["ls-remote", "origin"]))];
  const own = listed.filter(([each]) => OWN.test(each));
  return own.length < listed.length && !own.some(([, tip]) => tip === hash);
}

function hashesIn(listing: string): Map<string, string> {
  return new Map([...listing.matchAll(/^([0-9a-f]+)\t(.+)$/gm)].map(([, hash = "", name = ""]) => [name, hash]));
}
