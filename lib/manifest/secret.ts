import { escapeUnseen } from "../text/visible";
import { groupOf, type KubeObject } from "./identity";
import { entriesAt, equal, get, isObject, objectOf, omit, textAt, type Json, type JsonObject } from "./json";
import { provenanceOf, PROVENANCE, valueIn } from "./provenance";

export const MASKED = "<masked>";
export const MASKED_CHANGED = "<masked, changed>";

// An allow-list, so that values under a misspelt or misplaced `data` stay hidden too.
const PUBLIC_FIELDS = new Set(["apiVersion", "kind", "type", "immutable"]);
const PUBLIC_METADATA = new Set([
  ...["name", "generateName", "namespace", "labels", "finalizers", "ownerReferences", "managedFields"],
  ...["uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp"],
]);
/** Annotations that hold a copy of the object or the command that made it, perhaps with values that it no longer has. */
const COPY_KEY = /last-(applied|handled)|\/(original|applied|change-cause)$/;
const COPY_TEXT = /\b(data|stringData)\\*"?\s*:|--from-literal/;

/** Shorter values occur in other text by chance, so they are only recognised as whole words. */
const DISTINCTIVE_LENGTH = 6;
const NEVER_ESCAPED = /^[\w+/=.:-]*$/;

/** Whether JSON text has a mask in the place of a value. */
export function holdsMask(json: string): boolean {
  return [MASKED, MASKED_CHANGED].some((mask) => json.includes(`"${mask}"`));
}

export function isSecret(object: JsonObject): boolean {
  return object.apiVersion === "v1" && object.kind === "Secret";
}

/** A Secret whose kind or version is misspelt is refused by the server, but a page would still show it. */
export function mayBeSecret(object: JsonObject): boolean {
  const isCustom = groupOf(textAt(object, "apiVersion") ?? "").includes(".");
  return !isCustom && (/^secret/i.test(textAt(object, "kind") ?? "") || Object.hasOwn(object, "stringData"));
}

/** A Secret with its `stringData` in `data`. Values that are not text stay where they are, for the server to refuse. */
export function foldStringData(secret: KubeObject): KubeObject {
  if (!isSecret(secret)) return secret;
  const { data = null, stringData = null } = secret;
  if ((data !== null && !isObject(data)) || (stringData !== null && !isObject(stringData))) return secret;
  const plain = entriesAt(stringData).filter(([, value]) => value !== null);
  const encoded = plain.flatMap(([key, value]) =>
    typeof value === "string" ? [[key, Buffer.from(value).toString("base64")] as const] : [],
  );
  const others = plain.filter(([key]) => typeof get(stringData, key) !== "string");
  return {
    ...omit(secret, ["stringData"]),
    ...(encoded.length > 0 && { data: objectOf([...entriesAt(data), ...encoded]) }),
    ...(others.length > 0 && { stringData: objectOf(others) }),
  } as KubeObject;
}

/** Takes the value at `keys`, and the same place's value in the object that it is compared with, if any. */
export type Mask = (keys: readonly string[], value: Json, compared?: { with: Json | undefined }) => Json;

/** The mask for the given versions of one object. It hides a Secret's values, and what a chart has made of them. */
export function maskFor(versions: readonly (JsonObject | null)[]): Mask {
  const own: Mask = versions.some((version) => version && mayBeSecret(version)) ? secretMask(versions) : (_, it) => it;
  const borrowed = borrowedValuesOf(versions);
  if (borrowed.length === 0) return own;
  const distinctive = longestFirst(escapesOf(borrowed)).filter((value) => value.length >= DISTINCTIVE_LENGTH);
  const mask: Mask = (keys, value, compared) => {
    const below = (key: string, child: Json, other: Json | undefined): Json =>
      mask([...keys, key], child, compared && { with: other });
    const others = compared?.with;
    if (Array.isArray(value))
      return value.map((item, index) => below("", item, Array.isArray(others) ? others[index] : undefined));
    if (isObject(value))
      return objectOf(Object.entries(value).map(([key, child]) => [key, below(key, child, get(others, key))]));
    const text = String(value);
    const isCopy = COPY_KEY.test(keys.at(-1) ?? "") || distinctive.some((secret) => text.includes(secret));
    if (text === MASKED || text === MASKED_CHANGED || !(isCopy || borrowed.includes(text))) return value;
    return compared && !equal(value, others) ? MASKED_CHANGED : MASKED;
  };
  return (keys, value, compared) => mask(keys, own(keys, value, compared), compared);
}

/** Whatever any of the versions holds where a chart put something that it took from a Secret. */
function borrowedValuesOf(versions: readonly (JsonObject | null)[]): string[] {
  const places = versions.flatMap((version) => provenanceOf(version).secret ?? []);
  return longestFirst(places.flatMap((at) => versions.flatMap((version) => leavesOf(valueIn(version, at) ?? null))));
}

function secretMask(versions: readonly (JsonObject | null)[]): Mask {
  let known: string[] | undefined;
  const values = (): string[] => (known ??= valuesOf(versions).filter((value) => value.length >= DISTINCTIVE_LENGTH));
  const mask: Mask = (keys, value, compared) => {
    const [top = "", second = "", third = ""] = keys;
    if (value === null || (top === "metadata" ? PUBLIC_METADATA.has(second) : PUBLIC_FIELDS.has(top))) return value;
    if (isObject(value) && keys.length < (top === "metadata" ? 3 : 2)) {
      const children = Object.entries(value).map(
        ([key, child]) => [key, mask([...keys, key], child, compared && { with: get(compared.with, key) })] as const,
      );
      return objectOf(children);
    }
    const isAnnotation = top === "metadata" && second === "annotations" && typeof value === "string";
    const isCopy = (text: string): boolean =>
      COPY_KEY.test(third) || COPY_TEXT.test(text) || values().some((secret) => text.includes(secret));
    if (isAnnotation && !isCopy(value)) return value;
    return compared && !sameBytes(value, compared.with) ? MASKED_CHANGED : MASKED;
  };
  return mask;
}

/** Takes the Secret values of `objects`, plain, escaped or in base64, out of a message. */
export function scrub(text: string, objects: readonly (JsonObject | null)[]): string {
  return without(text, valuesOf(objects));
}

/** `scrub`, for many texts that are single lines, and so may each hold one line of a longer value. */
export function scrubberByLine(objects: readonly JsonObject[]): (line: string) => string {
  const values = valuesOf(objects);
  const lines = values.flatMap((value) => value.split(/[\r\n]/)).map((line) => line.trim());
  const all = longestFirst([...values, ...lines.filter((line) => line.length >= DISTINCTIVE_LENGTH)]);
  return (line) => without(line, all);
}

/** `scrub`, for values from anywhere. */
export function withoutValues(values: readonly string[]): (text: string) => string {
  const spellings = longestFirst(values.flatMap((value) => escapesOf([value, value.trim()])));
  return (text) => without(text, spellings);
}

function without(text: string, values: readonly string[]): string {
  let pieces = [text];
  for (const value of values.filter((each) => text.includes(each))) {
    const separator = value.length < DISTINCTIVE_LENGTH ? wholeWord(value) : value;
    pieces = pieces.flatMap((piece) => piece.split(separator));
  }
  return pieces.join(MASKED);
}

/** Equality that skips line breaks, as the server's base64 decoder does. */
export function sameBytes(a: Json | undefined, b: Json | undefined): boolean {
  return typeof a === "string" && typeof b === "string" ? unwrap(a) === unwrap(b) : equal(a, b);
}

function unwrap(base64: string): string {
  return base64.replace(/[\r\n]/g, "");
}

/** Every spelling of every value, longest first. */
function valuesOf(objects: readonly (JsonObject | null)[]): string[] {
  const values = objects
    .flatMap((object) => (object && mayBeSecret(object) ? Object.entries(object) : []))
    .filter(([key]) => key !== "metadata" && key !== PROVENANCE && !PUBLIC_FIELDS.has(key))
    .flatMap(([key, value]) => leavesOf(value).flatMap((leaf) => spellingsOf(leaf, key === "data")));
  return longestFirst([...values, ...escapesOf(borrowedValuesOf(objects))]);
}

function longestFirst(values: readonly string[]): string[] {
  return [...new Set(values)].filter((value) => value.trim() !== "").sort((a, b) => b.length - a.length);
}

function leavesOf(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(leavesOf);
  if (isObject(value)) return entriesAt(value).flatMap(([, child]) => leavesOf(child));
  return value === null ? [] : [value.toString()];
}

function spellingsOf(leaf: string, encoded: boolean): string[] {
  const recoded = encoded ? Buffer.from(leaf, "base64").toString() : Buffer.from(leaf).toString("base64");
  return escapesOf([leaf, unwrap(leaf), recoded, recoded.trim()]);
}

function escapesOf(plain: string[]): string[] {
  const escape = (text: string): string => JSON.stringify(text).slice(1, -1);
  const escapeAsGo = (text: string): string =>
    escape(text).replace(/[<>&]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`);
  if (plain.every((text) => NEVER_ESCAPED.test(text))) return plain;
  const once = plain.flatMap((text) => [text, escape(text), escapeAsGo(text), escapeUnseen(escape(text))]);
  return [...once, ...once.map(escape)];
}

function wholeWord(value: string): RegExp {
  return new RegExp(`(?<![\\w-])${value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![\\w-])`);
}
