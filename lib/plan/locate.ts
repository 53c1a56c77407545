import { entriesAt, get, listAt, objectOf, type Json } from "../manifest/json";
import type { FieldPath } from "./field-path";
import { positionOf } from "./item-step";
import type { Shape } from "./shape";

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
