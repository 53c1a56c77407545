import { dirname, relative } from "node:path";
import { isWithin } from "../../config/roots";
import { FetchError } from "../../model/error";
import type { Submitter } from "../../store/submissions";
import type { Inputs } from "../render/inputs";
import { LONGEST_TEXT, WHOLE_HISTORY, type Mirror } from "./mirror";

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
  /** What was read of the commit. */
  paths: string[];
}

const RECENT = 100;
/** A squashed commit names the others in its message: git hosts in the first way, `git merge --squash` in the second. */
const CREDIT = /^\s*(?:co-authored-by|author):([^<]*)<([^>]*)>/i;

/**
 * Who wrote or committed the commits that `since` lacks, merged ones included. If there is no such ancestor, as at a
 * first load or after a forced push, it is everyone who ever changed the folders that were read.
 * Null if that history cannot be had.
 */
export async function authorsOf(mirror: Mirror, { name, hash, since, paths }: Span): Promise<Author[] | null> {
  const commitsIn = async (range: string): Promise<string[]> =>
    (await mirror.read("rev-list", range, "--")).split("\n").filter(Boolean);
  const isWhole = async (range: string): Promise<boolean> => {
    const cut = await mirror.cutOffCommits();
    return cut.size === 0 || !(await commitsIn(range)).some((commit) => cut.has(commit));
  };
  const log = (...args: string[]): Promise<string> =>
    mirror.read("log", "-z", "--format=Author: %an <%ae>%nAuthor: %cn <%ce>%n%B", ...args);

  if (since === hash) return [];
  try {
    // A mirror that has followed the ref has those commits already.
    for (const depth of since === null ? [WHOLE_HISTORY] : [0, RECENT, WHOLE_HISTORY]) {
      if (depth > 0 && !(await mirror.deepen({ name, hash }, depth))) return null;
      if (
        since !== null &&
        (await mirror.read("rev-list", hash, "--")).includes(since) &&
        (await isWhole(`${since}..${hash}`))
      )
        return creditedIn(await log(`${since}..${hash}`, "--"));
    }
    return (await isWhole(hash)) ? creditedIn(await log("--full-history", hash, "--", ...paths)) : null;
  } catch (error) {
    if (error instanceof FetchError) return null;
    throw error;
  }
}

/** The folders of a checkout that were read, less those within another. */
export function topFolders({ root, folders }: Inputs): string[] {
  return [...folders]
    .filter((folder) => isWithin(root, folder) && !folders.has(dirname(folder)))
    .map((folder) => relative(root, folder) || ".");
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
