import { SHARED_LISTS } from "../kinds/lists";
import { get, isObject, put, type Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import { printPath, type Step } from "./field-path";
import type { Shape } from "./shape";

export function keyText(value: Json): string {
  return typeof value === "string" ? value : canonicalJson(value);
}

/** The fields that identify an item of this list. Empty for a set or an atomic list. */
export function keysOf(list: Shape): readonly string[] {
  return SHARED_LISTS[list.row ?? ""] ?? list.listKeys;
}

/** An item's identity in a keyed list or a set. Null if it has none, as in an atomic list. */
export function itemStep(list: Shape, item: Json): Step | null {
  const keys = keysOf(list);
  if (keys.length === 0) return list.form === "list" && !list.atomic ? { value: keyText(item) } : null;
  if (!isObject(item)) return null;
  let key: Record<string, string> | undefined;
  for (const name of keys) {
    const shape = list.item().field(name);
    const given = get(item, name);
    const value = given === undefined || (given === "" && shape.row !== null) ? (shape.default ?? given) : given;
    if (value !== undefined) put((key ??= {}), name, keyText(value));
  }
  return key ? { key } : null;
}

/** Positions by printed step. Null unless every item has an identity of its own: such lists are compared whole. */
export function indexItems(list: Shape, items: readonly Json[]): Map<string, { step: Step; index: number }> | null {
  const indexed = new Map<string, { step: Step; index: number }>();
  for (const [index, item] of items.entries()) {
    const step = itemStep(list, item);
    if (!step || indexed.set(printPath([step]), { step, index }).size === index) return null;
  }
  return indexed;
}

/** Where `step` points in `items`, or -1. */
export function positionOf(list: Shape, items: readonly Json[], step: Step): number {
  if ("index" in step) return step.index < items.length ? step.index : -1;
  const wanted = printPath([step]);
  return items.findIndex((item) => {
    const own = itemStep(list, item);
    return own !== null && printPath([own]) === wanted;
  });
}
