import { readdirSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, normalize } from "node:path";
import type { Commit } from "../../model/records";
import { FetchError } from "../../model/error";
import type { GitSession, GitSettings } from "./session";

const MAX_REPOSITORY_BYTES = 1024 ** 3;
const TOO_LARGE = "The repository's files are larger than the limit of 1 GiB.";
const HASH = /^[0-9a-f]{40}$/i;
export const LONGEST_TEXT = 300;

/** What to fetch, and the hash that it has now. A branch wins over a tag of the same name. */
export async function resolveRef(
  { git, remote }: GitSession,
  ref: string = "HEAD",
  signal?: AbortSignal,
): Promise<{ name: string; hash: string }> {
  if (HASH.test(ref)) return { name: ref.toLowerCase(), hash: ref.toLowerCase() };
  const names = ref === "HEAD" || ref.startsWith("refs/") ? [ref] : [`refs/heads/${ref}`, `refs/tags/${ref}`];
  const listed = (await git(["ls-remote", "--", remote, ...names], signal)).split("\n").map((line) => line.split("\t"));
  for (const name of names) {
    const hash = listed.find((line) => line[1] === name)?.[0];
    if (hash !== undefined) return { name, hash };
  }
  if (ref === "HEAD") throw new FetchError("The repository has no default branch. Name a branch, tag or commit.");
  const hint = /^[0-9a-f]{7,}$/.test(ref) ? " For a commit, give all 40 digits." : "";
  throw new FetchError(`The repository has no branch or tag named ${JSON.stringify(ref)}.${hint}`);
}

/** Fetches one commit without its history, into the session's `scratch`. */
export async function checkOut(
  { git, remote }: GitSession,
  scratch: string,
  name: string,
  { path }: GitSettings,
  signal?: AbortSignal,
): Promise<{ root: string; commit: Commit & { email: string } }> {
  await git(["init", "--quiet", "--bare", "--template="], signal);
  await whileSmall(join(scratch, "git/objects/pack"), signal, (bounded) =>
    git(["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", remote, name], bounded),
  );
  const described = await git(["log", "-1", "--format=%H%x00%an%x00%ae%x00%s", "FETCH_HEAD^{commit}", "--"], signal);
  const [hash = "", author = "", email = "", subject = ""] = described
    .split("\0")
    .map((text) => text.trim().slice(0, LONGEST_TEXT));

  const folder = join(normalize(path), "/");
  let size = 0;
  for (const entry of (await git(["ls-tree", "-r", "-l", "-z", hash], signal)).split("\0")) {
    const [, type, bytes, file] = /^\d+ (\w+) \w+ +(\S+)\t([^]*)$/.exec(entry) ?? [];
    // Counted in blocks, so that a great many empty files are large too.
    size += Math.max(Number(bytes) || 0, 4096);
    // It would be an empty folder, and its objects would seem to have been removed.
    if (type === "commit" && (folder === "./" || `${file}/`.startsWith(folder) || folder.startsWith(`${file}/`)))
      throw new FetchError(`${file} is a submodule, and those are not fetched. Make it a source of its own.`);
  }
  if (size > MAX_REPOSITORY_BYTES) throw new FetchError(TOO_LARGE);

  const root = join(scratch, "checkout");
  await mkdir(root);
  await git([`--work-tree=${root}`, "read-tree", "--reset", "-u", hash], signal);
  return { root, commit: { hash, author, email, subject } };
}

/** git has no limit of its own on what it downloads. */
export async function whileSmall(
  folder: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const overgrown = new AbortController();
  const timer = setInterval(() => {
    const sizes = readdirSync(folder).map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0);
    if (sizes.some((size) => size > MAX_REPOSITORY_BYTES)) overgrown.abort(new FetchError(TOO_LARGE));
  }, 500);
  await work(AbortSignal.any([overgrown.signal, ...(signal ? [signal] : [])])).finally(() => clearInterval(timer));
}
