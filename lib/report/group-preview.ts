import type { Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import type { Preview } from "./group-schemas";

const MAX_TEXT_LENGTH = 120;
/** Quotes and braces make a map or a list longer than it reads. */
const MAX_JSON_LENGTH = 240;
const CONTEXT_LENGTH = 24;
/** Of a difference that cannot be shown whole, more would only crowd the row. */
const GLIMPSE_LENGTH = 72;

/** One side of an edit, short enough for a row. Of a long value it keeps the part that differs from `other`. */
export function previewOf(value: Json | undefined, other: Json | undefined): Preview {
  if (value === undefined) return null;
  const areTexts = typeof value === "string" && typeof other === "string";
  if (!isLong(value) && !(areTexts && isLong(other))) return { value };
  const [text, otherText] = [textOf(value), other === undefined ? "" : textOf(other)];
  const { head, tail } = sharedEnds(text, otherText);
  const start = Math.max(head - CONTEXT_LENGTH, 0);
  const fits = ({ length }: string): boolean => length - tail - start <= MAX_TEXT_LENGTH;
  const complete = fits(text);
  // Context that the other side's excerpt stops short of would look like part of the change.
  const end = complete ? text.length - tail + (fits(otherText) ? CONTEXT_LENGTH : 0) : start + GLIMPSE_LENGTH;
  return { excerpt: `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`, complete };
}

/** The lengths of what two texts both start with and, of the rest, both end with. */
export function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

function textOf(value: Json): string {
  return typeof value === "string" ? value : canonicalJson(value);
}

function isLong(value: Json): boolean {
  return textOf(value).length > (typeof value === "string" ? MAX_TEXT_LENGTH : MAX_JSON_LENGTH);
}
