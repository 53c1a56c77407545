/** JSON as Kubernetes holds it. An integer that a double cannot hold exactly is a bigint. */
export type Json = Scalar | Json[] | JsonObject;
export type Scalar = null | boolean | number | bigint | string;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Follows own keys only, so that `__proto__` and `constructor` are ordinary data. */
export function get(value: Json | undefined, ...keys: string[]): Json | undefined {
  let found = value;
  for (const key of keys) found = isObject(found) && Object.hasOwn(found, key) ? found[key] : undefined;
  return found;
}

export function textAt(value: Json | undefined, ...keys: string[]): string | undefined {
  const found = get(value, ...keys);
  return typeof found === "string" ? found : undefined;
}

export function listAt(value: Json | undefined, ...keys: string[]): Json[] {
  const found = get(value, ...keys);
  return Array.isArray(found) ? found : [];
}

export function entriesAt(value: Json | undefined, ...keys: string[]): [string, Json][] {
  const found = get(value, ...keys);
  return isObject(found) ? Object.entries(found) : [];
}

/** An object of the entries that have a value. */
export function objectOf(entries: readonly (readonly [string, Json | undefined])[]): JsonObject {
  return Object.fromEntries(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined));
}

export function omit(object: JsonObject, keys: readonly string[]): JsonObject {
  return objectOf(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** Deep equality. Key order is nothing, list order is something, and absent equals only absent. */
export function equal(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => equal(item, b[i]));
  if (isObject(a)) {
    if (!isObject(b)) return false;
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]));
  }
  return isNumeric(a) && isNumeric(b) && a == b;
}

export function isNumeric(value: Json | undefined): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}
