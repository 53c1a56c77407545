import { withAncestors } from "../ancestors";
import type { Mirror } from "./mirror";

/** These decide how other paths are checked out. */
const GOVERNING = /(^|\/)\.git(modules|attributes)$/;

/** What a rendering read of one commit. */
export interface Reading {
  commit: string;
  /** Each file and folder that it asked for, whether or not it was there. */
  paths: ReadonlySet<string>;
  /** The commit's symbolic links. */
  links: readonly string[];
}

/** Whether a rendering of the commit `next` would read just what this one did, so that it need not even be checked out. */
export async function readsTheSame(mirror: Mirror, { commit, paths, links }: Reading, next: string): Promise<boolean> {
  if (commit === next) return true;
  if (!mirror.has(commit)) return false;
  const touches = touchTest(paths);
  // There is no telling here where a link leads.
  if (links.some(touches)) return false;
  const changed = await mirror.read(
    "diff-tree",
    "-r",
    "-z",
    "--name-only",
    "--no-renames",
    "--ignore-submodules=none",
    commit,
    next,
    "--",
  );
  return !changed.split("\0").some((path) => path !== "" && (touches(path) || GOVERNING.test(path)));
}

/** Gives the function that says whether a change to a path is one to what was read. */
export function touchTest(paths: Reading["paths"]): (path: string) => boolean {
  const above = new Set([...paths].flatMap(withAncestors));
  return (path) => above.has(path) || withAncestors(path).some((each) => paths.has(each));
}
