import type { GitSession } from "./session";

/** A conflict's tree has all that did merge. */
export type Merge =
  { kind: "merged"; tree: string } | { kind: "conflict"; tree: string; paths: string[] } | { kind: "unrelated" };

/** Both commits must be there with their history. It makes no commit, and moves no ref. */
export async function mergeCommits({ answer }: GitSession, base: string, head: string): Promise<Merge> {
  if ((await answer(["merge-base", base, head])) === "") return { kind: "unrelated" };
  const printed = await answer(["merge-tree", "--write-tree", "--name-only", "-z", base, head]);
  const [tree = "", ...rest] = printed.split("\0");
  // After a clean merge nothing follows the tree. A conflict may name no file, and then has only its messages.
  return rest.some(Boolean)
    ? { kind: "conflict", tree, paths: rest.slice(0, rest.indexOf("")) }
    : { kind: "merged", tree };
}
