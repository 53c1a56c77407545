import { diffArrays } from "diff";
import { equal, get, isObject, type Json } from "../manifest/json";
import type { PatchOperation } from "./plan";

/** The server takes 10,000 operations in a patch. A value that needs more than this is replaced whole. */
const MAX_OPERATIONS = 1000;

/** The JSON Patch that turns `from` into `to`. */
export function patchBetween(from: Json | undefined, to: Json | undefined, path = ""): PatchOperation[] {
  if (equal(from, to)) return [];
  if (to === undefined) return [{ op: "remove", path }];
  if (from === undefined) return [{ op: "add", path, value: to }];
  const inside = patchInside(from, to, path);
  // The root and its metadata hold fields that a plan never sees, so they are not replaced.
  const mayReplace = path !== "" && path !== "/metadata";
  return !inside || (mayReplace && inside.length > MAX_OPERATIONS) ? [{ op: "replace", path, value: to }] : inside;
}

function patchInside(from: Json, to: Json, path: string): PatchOperation[] | null {
  if (Array.isArray(from) && Array.isArray(to)) return patchItems(from, to, path);
  if (!isObject(from) || !isObject(to)) return null;
  return [...new Set([...Object.keys(from), ...Object.keys(to)])].flatMap((key) =>
    patchBetween(get(from, key), get(to, key), path + pointerOf([key])),
  );
}

function patchItems(from: Json[], to: Json[], path: string): PatchOperation[] | null {
  const isSameItem = (a: Json, b: Json): boolean =>
    get(a, "name") === undefined ? equal(a, b) : equal(get(a, "name"), get(b, "name"));
  const runs = diffArrays(from, to, { comparator: isSameItem, maxEditLength: MAX_OPERATIONS });
  if (!runs) return null;

  // Each edit moves later items, so an operation's index counts in the list as it is by then, which is `to` so far.
  const operations: PatchOperation[] = [];
  let [read, index] = [0, 0];
  let dropped: Json[] = [];
  const flush = (): void => {
    operations.push(...dropped.flatMap((item) => patchBetween(item, undefined, `${path}/${index}`)));
    dropped = [];
  };
  for (const { added, removed, count } of runs) {
    if (!added && !removed) flush();
    if (removed) dropped.push(...from.slice(read, (read += count)));
    for (let n = 0; n < count && !removed; n++, index++) {
      operations.push(...patchBetween(added ? dropped.shift() : from[read++], to[index], `${path}/${index}`));
    }
  }
  flush();
  return operations;
}

export function pointerOf(keys: readonly string[]): string {
  return keys.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** The keys of a JSON Pointer. */
export function keysOfPointer(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}
