import { SHARED_LISTS } from "../kinds/structure";
import { printPath, type FieldPath, type Step } from "../manifest/field-path";
import { entriesAt, get, isObject, listAt, objectOf, put, type Json } from "../manifest/json";
import { keyText } from "../manifest/json-text";
import type { Shape } from "./shape";

const NOWHERE: readonly FieldPath[] = [];

export function valueAt(value: Json | undefined, [step, ...rest]: FieldPath, shape: Shape): Json | undefined {
  if (!step || value === undefined) return value;
  if ("field" in step) return valueAt(get(value, step.field), rest, shape.field(step.field));
  const items = listAt(value);
  return valueAt(items[positionOf(shape, items, step)], rest, shape.item());
}

/** A copy with `replacement` at the path, or with nothing there. Missing maps are made; missing items are not. */
export function withValue<Root extends Json>(
  root: Root,
  path: FieldPath,
  replacement: Json | undefined,
  shape: Shape,
): Root {
  const rewrite = (value: Json | undefined, [step, ...rest]: FieldPath, here: Shape): Json | undefined => {
    if (!step) return replacement;
    if (value === undefined && replacement === undefined) return undefined;
    if ("field" in step) {
      const child = rewrite(get(value, step.field), rest, here.field(step.field));
      return objectOf([...new Map<string, Json | undefined>(entriesAt(value)).set(step.field, child)]);
    }
    if (!Array.isArray(value)) return value;
    const position = positionOf(here, value, step);
    const items = value.map((item, index) => (index === position ? rewrite(item, rest, here.item()) : item));
    return items.filter((item) => item !== undefined);
  };
  return rewrite(root, path, shape) as Root;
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
function positionOf(list: Shape, items: readonly Json[], step: Step): number {
  if ("index" in step) return step.index < items.length ? step.index : -1;
  const wanted = printPath([step]);
  return items.findIndex((item) => {
    const own = itemStep(list, item);
    return own !== null && printPath([own]) === wanted;
  });
}

/** Where a text or a key passes the test, with list items by position. It runs for every object, and seldom finds any. */
export function findTexts(value: Json | undefined, test: (text: string) => boolean): readonly FieldPath[] {
  if (typeof value === "string") return test(value) ? [[]] : NOWHERE;
  if (typeof value !== "object" || value === null) return NOWHERE;
  let found: FieldPath[] | undefined;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++)
      for (const path of findTexts(value[index], test)) (found ??= []).push([{ index }, ...path]);
  } else {
    for (const field in value)
      for (const path of test(field) ? [[]] : findTexts(value[field], test)) (found ??= []).push([{ field }, ...path]);
  }
  return found ?? NOWHERE;
}
