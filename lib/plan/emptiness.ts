import { MEANINGFUL_EMPTY_STRINGS, UNSET_ZEROS } from "../kinds/zero-values";
import { isEmpty, isObject, type Json } from "../manifest/json";
import type { Shape } from "./shape";

/** What a Go client adds to an object by reading and writing it: nulls, and maps of them. */
export function isPadding(value: Json | undefined): boolean {
  return value === null || (isObject(value) && Object.values(value).every(isPadding));
}

/** Whether a field of a built-in kind holds a zero that the server cannot tell from no value. */
export function isUnstoredZero(value: Json | undefined, shape: Shape): boolean {
  const { row, form } = shape;
  if (row === null || value === undefined) return false;
  if (value === "") return form === "scalar" && !shape.isQuantity && !MEANINGFUL_EMPTY_STRINGS.has(row);
  if (value === 0 || value === false) return UNSET_ZEROS.has(row);
  if (Array.isArray(value)) return form === "list" && value.length === 0;
  if (!isObject(value)) return false;
  // The schema gives the default `{}` to exactly those structs that are not pointers.
  const alwaysExists = form === "map" || (form === "struct" && isObject(shape.default));
  return alwaysExists && Object.entries(value).every(([name, child]) => isUnstoredZero(child, shape.field(name)));
}

/** An unstored `""`, `[]` or `{}`, as templates leave for others to fill. Unlike `false` or `0`, it asks for nothing. */
export function isBlank(value: Json | undefined, shape: Shape): boolean {
  return shape.default === undefined && isEmpty(value) && isUnstoredZero(value, shape);
}
