import { parsePath } from "../manifest/field-path";
import { groupOf, refOf, type KubeObject } from "../manifest/identity";
import { entriesAt, get, isObject, textAt, type Json, type JsonObject } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { keysOfPointer, pointerOf, type PatchOperation } from "../manifest/patch";
import { holdsMask, mayBeSecret } from "../manifest/secret";
import type { Field, Plan } from "../plan/types";

/** The API server's own limits on one patch. */
const MAX_OPERATIONS = 10_000;
const MAX_BYTES = 3 * 1024 * 1024;

/** kubectl reads a patch as YAML, which refuses or folds some of these. The rest would mislead in a terminal. */
const UNPRINTABLE = /[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

export type Exported = { kind: "text"; text: string } | { kind: "refused"; reason: string };

const DELETE_BY_APPROVAL: Exported = {
  kind: "refused",
  reason: "kubectl delete cannot be held to a uid, so it could delete another object of the same name.",
};

const MASKS: Exported = {
  kind: "refused",
  reason: "A Secret's values are masked, so a command would write the masks.",
};

export function whyNoPatch({ verdict }: Plan): string | null {
  return verdict === "update" ? null : "Only an update is written as a patch.";
}

/** A `kubectl patch` for POSIX shells that makes the plan's change, or fails if what it changes has moved since. */
export function commandOf(plan: Plan): Exported {
  const object = plan.observed as KubeObject | null;
  if (object && plan.verdict === "delete") return DELETE_BY_APPROVAL;
  if (object && mayBeSecret(object)) return MASKS;
  const reason = whyNoPatch(plan);
  if (reason !== null || !object) return { kind: "refused", reason: reason ?? "The object is not in the cluster." };

  const operations = guardedPatch(plan).map((operation) => printJson(operation).replace(UNPRINTABLE, escapeOf));
  const patch = `[\n${operations.join(",\n")}\n]`;
  if (holdsMask(patch)) return MASKS;
  if (operations.length > MAX_OPERATIONS || new TextEncoder().encode(patch).length > MAX_BYTES) {
    return { kind: "refused", reason: "With its guards, this patch is larger than the API server accepts." };
  }

  const { apiVersion, kind, namespace, name } = refOf(object);
  const group = groupOf(apiVersion);
  // The version matters: the patch's paths are those of this one.
  const type = group ? `${kind}.${apiVersion.slice(group.length + 1)}.${group}` : kind;
  const flags = [...(namespace === null ? [] : [`--namespace=${namespace}`]), "--type=json", "--patch-file=/dev/stdin"];
  // `--` lets a name start with a dash. A quoted here-document is never expanded, and has no limit as an argument has.
  const words = ["kubectl", "patch", ...flags, "--", type, name];
  return { kind: "text", text: `${words.map(quote).join(" ")} <<'PATCH'\n${patch}\nPATCH\n` };
}

function quote(word: string): string {
  return /^[\w-][\w./:=-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

function escapeOf(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/**
 * A plan's patch, for someone to send later without planning again. A JSON Patch finds list items by position, so tests
 * come first: the whole patch fails unless this is the same object, each item is still where it was, and each value
 * that is overwritten is the one that was reviewed.
 */
function guardedPatch({ patch, observed, fields }: Plan): PatchOperation[] {
  // Positions count in the lists as earlier operations leave them, so this copy's lists are edited along the way.
  const object = structuredClone(observed);
  const listKeys = listKeysOf(fields);
  const tested = new Set<Json | undefined>();

  function guard(operation: PatchOperation): PatchOperation[] {
    const keys = keysOfPointer(operation.path);
    const tests: PatchOperation[] = [];
    let [node, pointer, place]: [Json | undefined, string, string] = [object, "", ""];
    // Whether a list above has been tested whole, which vouches for all that is in it.
    let covered = false;
    for (const [depth, key] of keys.entries()) {
      const parent: Json | undefined = node;
      const parentPointer = pointer;
      pointer = pointerTo(pointer, key);
      if (!Array.isArray(parent)) {
        [node, place] = [get(parent, key), pointerTo(place, key)];
        continue;
      }
      const item: Json | undefined = parent[Number(key)];
      const isLast = depth === keys.length - 1;
      covered ||= tested.has(parent);
      if (!covered) {
        const names = isLast || !isObject(item) ? undefined : (listKeys.get(place) ?? namesOf(item, parent));
        if (!names) {
          tested.add(parent);
          tests.push(...testsOf(parentPointer, structuredClone(parent)));
        } else if (!tested.has(item)) {
          tested.add(item);
          tests.push(...names.flatMap((name) => testsOf(pointerTo(pointer, name), get(item, name))));
        }
      }
      covered ||= tested.has(parent);
      if (isLast && operation.op === "add") parent.splice(Number(key), 0, operation.value);
      if (isLast && operation.op === "remove") parent.splice(Number(key), 1);
      node = item;
    }
    const isTested = covered || tests.some(({ path }) => path === pointer);
    return [...tests, ...(isTested ? [] : testsOf(pointer, node)), operation];
  }

  return [...testsOf("/metadata/uid", get(observed, "metadata", "uid")), ...patch.flatMap(guard)];
}

/** The key fields of each keyed list that the plan's paths go through, by the names of the fields that lead to it. */
function listKeysOf(fields: readonly Field[]): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { path } of fields) {
    let place = "";
    for (const step of parsePath(path)) {
      if ("field" in step) place = pointerTo(place, step.field);
      if ("key" in step) found.set(place, Object.keys(step.key));
    }
  }
  return found;
}

/** An item of a list without keys is known by its plain values, if one is a name that no other item has. */
function namesOf(item: JsonObject, list: Json[]): string[] | undefined {
  const name = textAt(item, "name");
  if (name === undefined || list.filter((one) => textAt(one, "name") === name).length > 1) return undefined;
  return Object.keys(item).filter((key) => typeof item[key] !== "object");
}

/** A test for null also passes where the key is absent. */
function testsOf(path: string, value: Json | undefined): PatchOperation[] {
  if (value === undefined || !holdsNullItem(value)) return [{ op: "test", path, value: value ?? null }];
  // The API server drops the connection when it compares a list that holds a null, so this goes part by part.
  return partsOf(value).flatMap(([key, part]) => testsOf(pointerTo(path, key), part));
}

function holdsNullItem(value: Json): boolean {
  return (Array.isArray(value) && value.includes(null)) || partsOf(value).some(([, part]) => holdsNullItem(part));
}

function partsOf(value: Json): [string, Json][] {
  return Array.isArray(value) ? Object.entries(value) : entriesAt(value);
}

function pointerTo(parent: string, key: string): string {
  return parent + pointerOf([key]);
}
