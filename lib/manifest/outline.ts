import { MAX_DEPTH, MAX_OBJECT_LENGTH, MAX_OBJECT_VALUES, MAX_OBJECTS, MAX_VALUES } from "./limits";
import { OBJECT_TOO_LARGE, TOO_DEEP, TOO_MANY, TOO_MANY_VALUES } from "./limits";

export type Outline =
  | { kind: "closed"; end: number; items: number[]; values: number }
  /** Its brackets never close. */
  | { kind: "open" }
  | { kind: "refused"; problem: string; at: number };

const [QUOTE, COMMA, OPEN_MAP, CLOSE_MAP, OPEN_LIST, CLOSE_LIST, LETTER_I] = new TextEncoder().encode('",{}[]i');
/** A regular expression passes over plain text several times as fast as a loop, but takes longer to start. */
const LONG_RUN = 16;
const PLAIN = /[^"{}[\],]*/y;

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

  for (let at = start, run = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const opens = code === OPEN_MAP || code === OPEN_LIST;
    const closes = code === CLOSE_MAP || code === CLOSE_LIST;
    if (!opens && !closes && code !== COMMA && code !== QUOTE) {
      if (depth === 1) inItems ||= code === LETTER_I && text.startsWith("items:", at);
      else if (++run === LONG_RUN) at = endOf(PLAIN, text, at) - 1;
      continue;
    }
    run = 0;
    if (at - item.at > MAX_OBJECT_LENGTH || values - item.valuesBefore > MAX_OBJECT_VALUES)
      return { kind: "refused", problem: OBJECT_TOO_LARGE, at: item.at };
    if (values > MAX_VALUES) return { kind: "refused", problem: TOO_MANY_VALUES, at: start };

    if (code === QUOTE) {
      if (!isArray && depth === 1) inItems = text.startsWith('"items"', at);
      at = endOfString(text, at);
    } else if (opens) {
      if (inItems && depth === (isArray ? 1 : 2)) {
        if (items.push(at) > MAX_OBJECTS) return { kind: "refused", problem: TOO_MANY, at: start };
        item = { at, valuesBefore: values };
      }
      if (++depth > MAX_DEPTH) return { kind: "refused", problem: TOO_DEEP, at };
    } else if (closes) {
      if (--depth === 0) return { kind: "closed", end: at + 1, items, values };
      values++;
      isCounted = true;
    } else {
      if (!isCounted) values++;
      isCounted = false;
    }
  }
  return { kind: "open" };
}

/** How far a sticky pattern reaches from `start`. */
export function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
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
