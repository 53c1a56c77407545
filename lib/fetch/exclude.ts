import { fitsGlob } from "../plan/glob";

/**
 * Whether a file or folder is left out, by its path from the source's folder. As in .gitignore, a glob with no slash
 * fits a name at any depth, `*` stays within a name, and `**` is any number of folders.
 */
export function isExcluded(globs: readonly string[], path: string): boolean {
  const names = path.split("/");
  return globs.some((glob) => {
    const parts = glob.split("/").filter((part) => part !== "" && part !== ".");
    return fitsPath(/\/./.test(glob) ? parts : ["**", ...parts], names);
  });
}

function fitsPath(parts: string[], names: string[]): boolean {
  // Whether the parts so far can take exactly that many names.
  let takes = [true, ...names.map(() => false)];
  for (const part of parts) {
    takes = takes.map((_, count, before) =>
      part === "**"
        ? before.slice(0, count + 1).includes(true)
        : before[count - 1] === true && fitsGlob(part, names[count - 1] ?? ""),
    );
  }
  return takes[names.length] === true;
}
