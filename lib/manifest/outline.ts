import { MAX_DEPTH, MAX_OBJECT_LENGTH, MAX_OBJECT_VALUES, MAX_OBJECTS, MAX_VALUES } from "./limits";
import { OBJECT_TOO_LARGE, TOO_DEEP, TOO_MANY, TOO_MANY_VALUES } from "./limits";

export type Outline =
  | { kind: "closed"; end: number; items: number[]; values: number }
  /** Its brackets never close. */
  | { kind: "open" }
  | { kind: "refused"; problem: string; at: number };

/** By a character's low byte, to pass quickly over indents and plain text. */
const MATTERS = Uint8Array.from({ length: 256 }, (_, code) => Number('"{}[],i'.includes(String.fromCharCode(code))));

/**
 * Where the JSON or flow-style value at `start` ends, and where its items begin, by matching brackets outside strings.
 * Parsed, brackets and commas take twenty times their size, so this is also where limits are first held.
 */
export function outlineOf(text: string, start: number): Outline {
  const isArray = text[start] === "[";
  const items: number[] = [];
  let [depth, values] = [0, 0];
  let item = { at: start, valuesBefore: 0 };
  let inItems = isArray;
  // A list or map is counted where it closes, and any other value at the comma after it.
  let isCounted = false;

  for (let at = start; at < text.length; at++) {
    if (!MATTERS[text.charCodeAt(at) & 0xff]) continue;
    if (at - item.at > MAX_OBJECT_LENGTH || values - item.valuesBefore > MAX_OBJECT_VALUES)
      return { kind: "refused", problem: OBJECT_TOO_LARGE, at: item.at };
    if (values > MAX_VALUES) return { kind: "refused", problem: TOO_MANY_VALUES, at: start };

    const character = text[at];
    if (character === '"') {
      if (!isArray && depth === 1) inItems = text.startsWith('"items"', at);
      at = endOfString(text, at);
    } else if (character === "{" || character === "[") {
      if (inItems && depth === (isArray ? 1 : 2)) {
        if (items.push(at) > MAX_OBJECTS) return { kind: "refused", problem: TOO_MANY, at: start };
        item = { at, valuesBefore: values };
      }
      if (++depth > MAX_DEPTH) return { kind: "refused", problem: TOO_DEEP, at };
    } else if (character === "}" || character === "]") {
      if (--depth === 0) return { kind: "closed", end: at + 1, items, values };
      values++;
      isCounted = true;
    } else if (character === ",") {
      if (!isCounted) values++;
      isCounted = false;
    } else if (character === "i" && depth === 1) {
      inItems ||= text.startsWith("items:", at);
    }
  }
  return { kind: "open" };
}

/** Where the string that opens at `start` closes, or else the end of the text. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text[at - 1 - escapes] === "\\") escapes++;
    if (escapes % 2 === 0) return at;
  }
  return text.length;
}
