import { readFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { FetchError } from "../../model/error";
import type { Submitter } from "../../store/submissions";
import type { Inputs } from "../render/inputs";
import { LONGEST_TEXT, whileSmall } from "./git";
import type { GitSession } from "./session";

interface Author {
  name: string;
  email: string;
}

interface Span {
  /** The ref that was checked out, and its commit. */
  name: string;
  hash: string;
  /** The commit that the source last loaded. */
  since: string | null;
  /** What was read of the checkout. */
  inputs: Inputs;
}

const RECENT = 100;
/** What git takes for "no limit". */
const EVERY = 2 ** 31 - 1;
const HISTORY_MS = 60_000;
/** A squashed commit names the others in its message: git hosts in the first way, `git merge --squash` in the second. */
const CREDIT = /^\s*(?:co-authored-by|author):([^<]*)<([^>]*)>/i;

/**
 * Who wrote or committed the commits that `since` lacks, merged ones included. If there is no such ancestor, as at a
 * first load or after a forced push, it is everyone who ever changed the folders that were read.
 * Null if that history cannot be had.
 */
export async function authorsOf(
  { git, remote }: GitSession,
  scratch: string,
  { name, hash, since, inputs }: Span,
  signal?: AbortSignal,
): Promise<Author[] | null> {
  const timeout = AbortSignal.timeout(HISTORY_MS);
  const bounded = AbortSignal.any([timeout, ...(signal ? [signal] : [])]);
  // A filter needs a remote with a name.
  const fetching = [
    "-c",
    `remote.origin.url=${remote}`,
    "fetch",
    "--quiet",
    "--filter=blob:none",
    "--no-tags",
    "--no-recurse-submodules",
  ];
  const deepen = (depth: number): Promise<void> =>
    whileSmall(join(scratch, "git/objects/pack"), bounded, (small) =>
      git([...fetching, `--depth=${depth}`, "--", "origin", name], small),
    );
  const commitsIn = async (range: string): Promise<string[]> =>
    (await git(["rev-list", range, "--"], bounded)).split("\n").filter(Boolean);
  const isWhole = async (range: string): Promise<boolean> => {
    const cut = await cutOffCommits(scratch);
    return !(await commitsIn(range)).some((commit) => cut.has(commit));
  };
  const log = (...args: string[]): Promise<string> =>
    git(["log", "-z", "--format=Author: %an <%ae>%nAuthor: %cn <%ce>%n%B", ...args], bounded);

  if (since === hash) return [];
  try {
    for (const depth of since === null ? [EVERY] : [RECENT, EVERY]) {
      await deepen(depth);
      const range = `${since}..${hash}`;
      if (since !== null && (await commitsIn(hash)).includes(since) && (await isWhole(range)))
        return creditedIn(await log(range, "--"));
    }
    return (await isWhole(hash)) ? creditedIn(await log("--full-history", hash, "--", ...topFolders(inputs))) : null;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof FetchError || timeout.aborted) return null;
    throw error;
  }
}

/** Those whose parents were not fetched. */
async function cutOffCommits(scratch: string): Promise<Set<string>> {
  const listed = await readFile(join(scratch, "git/shallow"), "utf8").catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  });
  return new Set(listed.split("\n"));
}

function topFolders({ root, folders }: Inputs): string[] {
  return [...folders].filter((folder) => !folders.has(dirname(folder))).map((folder) => relative(root, folder) || ".");
}

function creditedIn(log: string): Author[] {
  const authors = new Map<string, Author>();
  for (const line of log.split(/[\n\0]/)) {
    const [, name = "", email = ""] = CREDIT.exec(line)?.map((text) => text.trim().slice(0, LONGEST_TEXT)) ?? [];
    if (email !== "") authors.set(email.toLowerCase(), { name: name || email, email });
  }
  return [...authors.values()];
}

export function asSubmitter({ name, email }: Author): Submitter {
  return { person: `git:${email}`, name, email };
}
