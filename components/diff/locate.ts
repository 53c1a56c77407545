import type { FieldPath, Step } from "@/lib/manifest/field-path";
import { get, isObject, type Json } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";

/** A map's key or a list's index. */
export type Slot = string | number;

/** The slots that `path` passes through in `root`, as far as it exists there. */
export function locate(root: Json, path: FieldPath): Slot[] {
  const slots: Slot[] = [];
  let value: Json | undefined = root;
  for (const step of path) {
    const slot = slotOf(value, step);
    value = slot === undefined ? undefined : valueAt(value, slot);
    if (slot === undefined || value === undefined) break;
    slots.push(slot);
  }
  return slots;
}

export function valueAt(parent: Json | undefined, slot: Slot): Json | undefined {
  if (typeof slot === "string") return get(parent, slot);
  return Array.isArray(parent) ? parent[slot] : undefined;
}

function slotOf(parent: Json | undefined, step: Step): Slot | undefined {
  if ("field" in step) return step.field;
  if ("index" in step) return step.index;
  if (!Array.isArray(parent)) return undefined;
  const index = "value" in step ? parent.findIndex((item) => textOf(item) === step.value) : findKeyed(parent, step.key);
  return index < 0 ? undefined : index;
}

/** A manifest may leave out a key field that has a default, such as a port's protocol. */
function findKeyed(items: Json[], key: Readonly<Record<string, string>>): number {
  const matches = items.map((item) => {
    const stated = Object.entries(key).filter(([name]) => (get(item, name) ?? "") !== "");
    const agrees = isObject(item) && stated.every(([name, text]) => textOf(get(item, name)) === text);
    return agrees ? stated.length : -1;
  });
  const best = matches.reduce((a, b) => Math.max(a, b), 0);
  return matches.indexOf(best);
}

function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value : printJson(value);
}
