import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { checkoutOf } from "../../config/roots";

/**
 * The addresses by which files may mean the checkout that a folder lies in: its path, and its remotes. They are only
 * compared, never called or shown. git is not asked, since it refuses a checkout that another user owns.
 */
export async function addressesAround(folder: string): Promise<string[]> {
  const top = checkoutOf(folder);
  if (top === undefined) return [];
  const read = (...path: string[]): Promise<string> => readFile(join(...path), "utf8").catch(() => "");
  // In a worktree or a submodule, .git is a file that points on.
  const gitDir = resolve(top, /^gitdir: (.*)/.exec(await read(top, ".git"))?.[1] ?? ".git");
  const config = await read(resolve(gitDir, (await read(gitDir, "commondir")).trim()), "config");
  const remotes = config.split(/^\s*\[/m).filter((section) => section.startsWith("remote "));
  return [top, ...remotes.flatMap((section) => /^\s*url\s*=\s*"?([^"\r\n]+)/m.exec(section)?.[1] ?? [])];
}
