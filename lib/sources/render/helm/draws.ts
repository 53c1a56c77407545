import { hash } from "node:crypto";
import { diffArrays } from "diff";
import { PEM_BLOCK, SALTED_HASH, textOf } from "../../../manifest/drawn-text";
import { groupBy } from "../../../manifest/group-by";
import { identityOf, refOf, type KubeObject } from "../../../manifest/identity";
import { equal, get, isObject, textAt, type Json } from "../../../manifest/json";
import { canonicalJson, printJson } from "../../../manifest/json-text";
import type { Manifest } from "../../../manifest/parse";
import { valueIn, type Drawn, type Place } from "../../../manifest/provenance";
import { isSecret } from "../../../manifest/secret";

type Span = [from: number, to: number];

const TOKEN = new RegExp(`${PEM_BLOCK.source}|${SALTED_HASH.source}|[A-Za-z0-9]+|[^]`, "g");
const TIME = /\d{4}-\d\d-\d\d[T _]?[\d:.-]*\d(?:Z| ?[+-]\d\d:?\d\d)?|\d+(?:[:.]\d+)*/g;
const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;
/** Draws share this many characters by chance now and then, at an end or between them. */
const CHANCE = 2;

/** The values of an object that differ between equal renderings of it. A text always gets its `parts`. */
export function drawsBetween(object: KubeObject, others: readonly KubeObject[]): Drawn[] {
  const places = new Map(others.flatMap((other) => placesThatDiffer(object, other)).map((at) => [keyOfPlace(at), at]));
  return [...places.values()].flatMap((at): Drawn[] => {
    const value = valueIn(object, at);
    if (!isScalar(value) || isShuffled(object, others, at)) return [];
    const samples = others.map((other) => valueIn(other, at)).filter((each) => typeof each === "string");
    if (typeof value !== "string") return [{ at }];
    const isEncoded = (isSecret(object) && at[0] === "data") || [value, ...samples].every(isEncodedText);
    const layout = isEncoded ? { encoded: true as const } : {};
    const texts = samples.map((sample) => textOf(sample, layout));
    return [{ at, ...layout, parts: partsOf(textOf(value, layout), texts) }];
  });
}

/** For each manifest of one rendering, the same one in another: by its name, else by its turn in its template. */
export function counterparts(manifests: readonly Manifest[], others: readonly Manifest[]): (Manifest | undefined)[] {
  const nameOf = ({ object, origin }: Manifest): string => `${origin.file} ${identityOf(refOf(object))}`;
  const turnOf = ({ object, origin }: Manifest): string => `${origin.file} ${object.apiVersion} ${object.kind}`;
  const named = groupBy(others, nameOf);
  const sameName = manifests.map((manifest) => named.get(nameOf(manifest))?.shift());
  const left = groupBy([...named.values()].flat(), turnOf);
  return manifests.map((manifest, index) => sameName[index] ?? left.get(turnOf(manifest))?.shift());
}

/** Where an object has a value that another rendering of it does not: a scalar, or a part that is laid out otherwise. */
export function placesThatDiffer(object: KubeObject, other: KubeObject): Place[] {
  const places: Place[] = [];
  function visit(value: Json, theirs: Json | undefined, at: Place): void {
    if (equal(value, theirs)) return;
    if (isObject(value) && isObject(theirs)) {
      for (const [key, child] of Object.entries(value)) visit(child, get(theirs, key), [...at, key]);
    } else if (Array.isArray(value) && Array.isArray(theirs) && value.length === theirs.length) {
      const byName = new Map(theirs.map((item) => [textAt(item, "name"), item]));
      const names = new Set(value.map((item) => textAt(item, "name")));
      for (const [index, item] of value.entries()) {
        const name = textAt(item, "name");
        const isNamed = name !== undefined && names.size === value.length && byName.has(name);
        visit(item, isNamed ? byName.get(name) : theirs[index], [...at, isNamed ? { name } : index]);
      }
    } else places.push(at);
  }
  visit(object, other, []);
  return places;
}

export function isScalar(value: Json | undefined): boolean {
  return value !== undefined && (typeof value !== "object" || value === null);
}

/** For sets and maps. */
export function keyOfPlace(place: Place): string {
  return JSON.stringify(place);
}

/** Go gives a map's keys in any order. That is no draw: were it one, a real change to such a list would be missed. */
function isShuffled(object: KubeObject, others: readonly KubeObject[], at: Place): boolean {
  const list = at.findLastIndex((step) => typeof step === "number");
  const holder = list < 0 ? at : at.slice(0, list);
  const wordsOf = (root: Json): string =>
    (
      printJson(valueIn(root, holder) ?? null)
        .replaceAll("\\n", " ")
        .match(/\w+/g) ?? []
    )
      .sort()
      .join();
  return others.every((other) => wordsOf(other) === wordsOf(object));
}

function isEncodedText(text: string): boolean {
  return text.length >= 8 && BASE64.test(text) && /^[\s -~]+$/.test(textOf(text, { encoded: true }));
}

function partsOf(text: string, others: readonly string[]): string[] {
  const spans: Span[] = [];
  const found = others.flatMap((other) => spansThatDiffer(text, other)).map((span) => widened(text, span));
  for (const [from, to] of found.sort((a, b) => a[0] - b[0])) {
    const last = spans.at(-1);
    if (last && from - last[1] <= CHANCE) last[1] = Math.max(last[1], to);
    else spans.push([from, to]);
  }
  const cuts = [0, ...spans.flat(), text.length];
  return cuts.slice(1).map((cut, index) => text.slice(cuts[index], cut));
}

function spansThatDiffer(text: string, other: string): Span[] {
  const changes = diffArrays(text.match(TOKEN) ?? [], other.match(TOKEN) ?? [], { maxEditLength: 2000 });
  if (!changes) return [[0, text.length]];
  const spans: Span[] = [];
  let at = 0;
  for (const [index, { value, added, removed }] of changes.entries()) {
    const own = added ? "" : value.join("");
    const next = changes[index + 1];
    if (removed) spans.push(withoutCommonEnds(at, own, next?.added ? next.value.join("") : ""));
    else if (added && !changes[index - 1]?.removed) spans.push([at, at]);
    at += own.length;
  }
  return spans;
}

/** A draw may be part of a word whose rest is fixed. */
function withoutCommonEnds(at: number, own: string, theirs: string): Span {
  if (own.search(PEM_BLOCK) >= 0 || own.search(SALTED_HASH) >= 0) return [at, at + own.length];
  const most = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === theirs[head]) head++;
  while (head + tail < most && own.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  return [at + head, at + own.length - tail];
}

/** Takes in what only seems fixed: the rest of a time, base64's padding, and characters that agree by chance. */
function widened(text: string, [from, to]: Span): Span {
  const start = Math.max(from - 40, 0);
  for (const { index, 0: time } of text.slice(start, to + 40).matchAll(TIME))
    if (start + index <= from && to <= start + index + time.length) return [start + index, start + index + time.length];
  const [before = ""] = /[A-Za-z0-9]*$/.exec(text.slice(start, from)) ?? [];
  const [rest = "", after = ""] = /^([A-Za-z0-9]*)(?:={1,2}(?![\w=]))?/.exec(text.slice(to, to + 40)) ?? [];
  return [before.length > CHANCE ? from : from - before.length, after.length > CHANCE ? to : to + rest.length];
}

export function hashOf(value: Json): string {
  return hash("sha256", canonicalJson(value));
}
