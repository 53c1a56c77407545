import { isObject, objectOf, type Json } from "./json";

/** A value that says something. A switch, a null or an empty text does not. */
type Leaf = Exclude<Json, object | boolean | null>;

export function mapLeaves<Root extends Json>(root: Root, change: (leaf: Leaf, at: (string | number)[]) => Json): Root {
  function visit(value: Json, at: (string | number)[]): Json {
    if (Array.isArray(value)) return value.map((item, index) => visit(item, [...at, index]));
    if (isObject(value)) return objectOf(Object.entries(value).map(([key, item]) => [key, visit(item, [...at, key])]));
    return value === null || value === "" || typeof value === "boolean" ? value : change(value, at);
  }
  return visit(root, []) as Root;
}

/** Each text comes once. */
export function textsOfLeaves(root: Json | undefined): string[] {
  const texts = new Set<string>();
  mapLeaves(root ?? null, (leaf) => (texts.add(String(leaf)), leaf));
  return [...texts];
}
