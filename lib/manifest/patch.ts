import { diffArrays } from "diff";
import { printPath, type Step } from "./field-path";
import type { KubeObject } from "./identity";
import { equal, get, isObject, type Json } from "./json";

export type PatchOperation =
  { op: "add" | "replace" | "test"; path: string; value: Json } | { op: "remove"; path: string };

/** The server takes 10,000 operations in a patch. A value that needs more than this is replaced whole. */
const MAX_OPERATIONS = 1000;

const METADATA = ["uid", "labels", "annotations", "finalizers", "ownerReferences", "deletionTimestamp"];
const NOT_CONTENT = ["apiVersion", "kind", "metadata", "status"];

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

/** Makes a patch fail with a 409 if anything in the object has changed since `observed` was read. */
export function guardByVersion(observed: KubeObject): PatchOperation[] {
  return [{ op: "replace", path: "/metadata/resourceVersion", value: get(observed.metadata, "resourceVersion") ?? "" }];
}

/**
 * Makes `patch` fail, with a 422 that has no causes, if anything but status has changed since `latest` was read.
 * `earlier` is the same object before a change of status. A generation that held still between the two vouches for the
 * content. A Service has none, and that of a kind with no status subresource moves, so their content is tested whole.
 */
export function guardBesideStatus(
  latest: KubeObject,
  earlier: KubeObject,
  patch: readonly PatchOperation[],
): PatchOperation[] {
  const { generation } = latest.metadata;
  const isVouchedFor = generation !== undefined && generation === earlier.metadata.generation;
  if (!isVouchedFor && get(latest, "status") === undefined) return guardByVersion(latest);

  const sections = new Set([...Object.keys(latest), ...patch.flatMap(({ path }) => keysOfPointer(path).slice(0, 1))]);
  const content = [...sections].filter((key) => !NOT_CONTENT.includes(key)).map((key) => [key]);
  const paths = [
    ...METADATA.map((key) => ["metadata", key]),
    ...(isVouchedFor ? [["metadata", "generation"]] : content),
  ];
  return paths.map((keys) => ({ op: "test", path: pointerOf(keys), value: get(latest, ...keys) ?? null }));
}

/** A JSON pointer as a rule's path. The empty one is the whole object. Throws a SyntaxError. */
export function pathOfPointer(pointer: string): string {
  if (pointer === "") return "*";
  const refuse = (reason: string): never => {
    throw new SyntaxError(`The JSON pointer ${JSON.stringify(pointer)} ${reason}`);
  };
  if (!pointer.startsWith("/")) refuse("must start with /");
  if (/~(?![01])/.test(pointer)) refuse("may have ~ only in ~0 (a tilde) and ~1 (a slash)");
  const keys = keysOfPointer(pointer);
  if (keys.includes("*")) refuse("has a *, which is no wildcard in a pointer. Write a rule with [*] in its path");
  return printPath(
    keys.map((key): Step => (/^(0|[1-9]\d{0,14})$/.test(key) ? { index: Number(key) } : { field: key })),
  );
}
