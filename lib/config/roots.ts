import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { FetchError } from "../model/error";
import type { FetchAccess } from "./fetch-access";

/**
 * The real path of a local folder, and the root that rendering it may not leave. A declared source needs no configured
 * root: its own is then its git checkout, or else the folder.
 */
export async function locate(
  { roots }: FetchAccess,
  path: string,
  declared: boolean,
): Promise<{ root: string; real: string }> {
  if (!isAbsolute(path)) throw new FetchError("Give the folder's absolute path.");
  const found = (each: string): Promise<string | undefined> => realpath(each).catch(() => undefined);
  const real = await found(path);
  const realRoots = (await Promise.all(roots.map(found))).filter((root) => root !== undefined);
  const root = real && realRoots.sort().find((each) => isWithin(each, real));
  if (real && (root || declared)) return { root: root ?? checkoutOf(real) ?? real, real };
  if (declared) throw new FetchError(`There is no folder at ${path}.`);
  // One answer for missing and forbidden, so that nobody can explore the server's disk.
  const allowed =
    roots.length > 0 ? `They are ${roots.join(", ")}.` : "It has none: add `roots`, or declare the source there.";
  throw new FetchError(`${path} is not a folder under the roots in driftgate.yaml. ${allowed}`);
}

export function checkoutOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder));
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
