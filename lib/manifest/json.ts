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
  for (let depth = 0; depth < keys.length && found !== undefined; depth++) found = own(found, keys[depth] as string);
  return found;
}

/** `get` for one key, without the array that a call of that makes. */
export function own(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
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
  const object: JsonObject = {};
  for (const entry of entries) put(object, entry[0], entry[1]);
  return object;
}

export function omit(object: JsonObject, keys: readonly string[]): JsonObject {
  const rest: JsonObject = {};
  for (const key in object) if (!keys.includes(key)) put(rest, key, object[key]);
  return rest;
}

/** Sets a key of an object that is being built, if there is a value. Assignment would take `__proto__` for the prototype. */
export function put(object: JsonObject, key: string, value: Json | undefined): void {
  if (value === undefined) return;
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Deep equality. Key order is nothing, list order is something, and absent equals only absent. */
export function equal(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || a === null) return isNumeric(a) && isNumeric(b) && a == b;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) if (!equal(a[index], b[index])) return false;
    return true;
  }
  if (!isObject(b)) return false;
  let size = 0;
  for (const key in a) {
    if (!Object.hasOwn(b, key) || !equal(a[key], b[key])) return false;
    size += 1;
  }
  return size === Object.keys(b).length;
}

export function isNumeric(value: Json | undefined): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

/** Empty as rules mean it: absent, null, `""`, `[]`, or a map of nothing else. */
export function isEmpty(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? Object.values(value).every(isEmpty) : value === undefined || value === null || value === "";
}
