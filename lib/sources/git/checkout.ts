import { mkdir } from "node:fs/promises";
import { RemoteError } from "../render/remotes";
import { FETCH, MAX_REPOSITORY_BYTES, TOO_LARGE, type GitSession } from "./session";
import { submoduleUrls, type Submodule } from "./submodules";

/** As many as a command line takes anywhere. */
const HASHES_A_RUN = 1500;

/** A commit's files. Sources share them, so nobody may write there. */
export interface Checkout {
  root: string;
  /** Each is an empty folder under `root`. */
  submodules: Submodule[];
  /** The paths of its symbolic links. */
  links: string[];
}

export async function writeCheckout(session: GitSession, commit: string, root: string): Promise<Checkout> {
  const { git, download } = session;
  // History is fetched without its files, so an older commit may lack some.
  const listed = await git(["rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", commit, "--"]);
  const missing = listed.match(/(?<=^\?)\w+/gm) ?? [];
  while (missing.length > 0) {
    const batch = missing.splice(0, HASHES_A_RUN);
    await download(["-c", "fetch.negotiationAlgorithm=noop", ...FETCH, "--filter=blob:none", "origin", ...batch]);
  }

  const modules: Omit<Submodule, "url">[] = [];
  const links: string[] = [];
  let [size, hasModules] = [0, false];
  for (const entry of (await git(["ls-tree", "-r", "-l", "-z", commit])).split("\0")) {
    const [, type, hash = "", bytes, path = ""] = /^\d+ (\w+) (\w+) +(\S+)\t([^]*)$/.exec(entry) ?? [];
    // Counted in blocks, so that a great many empty files are large too.
    size += Math.max(Number(bytes) || 0, 4096);
    if (type === "commit") modules.push({ path, commit: hash });
    if (entry.startsWith("120000 ")) links.push(path);
    hasModules ||= path === ".gitmodules";
  }
  if (size > MAX_REPOSITORY_BYTES) throw new RemoteError("invalid", TOO_LARGE);

  await mkdir(root);
  await git([`--work-tree=${root}`, "read-tree", "--reset", "-u", commit]);
  const urls = modules.length > 0 && hasModules ? await submoduleUrls(session, commit) : undefined;
  return { root, links, submodules: modules.map((each) => ({ ...each, url: urls?.get(each.path) })) };
}
