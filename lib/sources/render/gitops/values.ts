import { get, isObject, listAt, objectOf, type Json, type JsonObject } from "../../../manifest/json";
import { integerOf } from "../../../manifest/json-text";
import { FetchError } from "../../../model/error";
import { documentsOf } from "../inputs";

const HIGHEST_INDEX = 65_536;

export function objectAt(value: Json | undefined, ...keys: string[]): JsonObject {
  const found = get(value, ...keys);
  return isObject(found) ? found : {};
}

export function textsAt(value: Json | undefined, ...keys: string[]): string[] {
  return listAt(value, ...keys).filter((item) => typeof item === "string");
}

/** `name` is what a complaint calls the text. */
export function valuesIn(text: Buffer | string, name: string): JsonObject {
  const [values = {}] = documentsOf(Buffer.from(text), name);
  if (!isObject(values)) throw new FetchError(`${name} is not a map.`);
  return values;
}

/** As Helm merges values: maps key by key, and anything else is replaced. */
export function merged(base: JsonObject, over: JsonObject): JsonObject {
  const changes = Object.entries(over).map(([key, value]) => {
    const before = get(base, key);
    return [key, isObject(before) && isObject(value) ? merged(before, value) : value] as const;
  });
  return objectOf([...Object.entries(base), ...changes]);
}

/** A JSON merge patch, in which null removes a key. */
export function mergePatched(base: JsonObject, patch: JsonObject): JsonObject {
  const changes = Object.entries(patch).map(
    ([key, value]) => [key, isObject(value) ? mergePatched(objectAt(base, key), value) : value] as const,
  );
  return objectOf([...Object.entries(base), ...changes].filter(([key]) => get(patch, key) !== null));
}

/** `path` is written as for `helm --set`: `a.b[0].c\.d`. */
export function withValueAt(values: JsonObject, path: string, value: Json): JsonObject {
  const steps = [...path.matchAll(/\[(\d+)\]|((?:\\.|[^.[\\])+)/gs)].map(([, index, key = ""]) =>
    index === undefined ? unescaped(key) : Number(index),
  );
  if (typeof steps[0] !== "string" || steps.some((step) => typeof step === "number" && step > HIGHEST_INDEX))
    throw new FetchError(`${path} is not the path of a value.`);
  function set(holder: Json | undefined, [step, ...rest]: typeof steps): Json {
    if (step === undefined) return value;
    if (typeof step === "string") return { ...objectAt(holder), [step]: set(get(holder, step), rest) };
    const items = listAt(holder);
    return Array.from({ length: Math.max(items.length, step + 1) }, (_, index) =>
      index === step ? set(items[index], rest) : (items[index] ?? null),
    );
  }
  return set(values, steps) as JsonObject;
}

/** What `helm --set` makes of the text after `=`, or `--set-string` does. Undefined if a comma would end it early. */
export function setValueOf(text: string, asString: boolean): Json | undefined {
  const scalar = (item: string): Json => (asString ? unescaped(item) : typed(unescaped(item)));
  const list = /^\{(.*)\}$/s.exec(text)?.[1];
  const items = (list ?? text).split(/(?<!\\),/);
  if (list !== undefined) return items.map(scalar);
  return items.length === 1 ? scalar(text) : undefined;
}

function typed(text: string): Json {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase()) as Json;
  return /^(0|[-+]\d{1,18}|[1-9]\d{0,17})$/.test(text) ? integerOf(BigInt(text)) : text;
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/gs, "$1");
}
