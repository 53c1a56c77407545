import { endOfString } from "../json-text";
import {
  MAX_DEPTH,
  MAX_OBJECT_LENGTH,
  MAX_OBJECT_VALUES,
  MAX_OBJECTS,
  MAX_VALUES,
  OBJECT_TOO_LARGE,
  TOO_DEEP,
  TOO_MANY,
  TOO_MANY_VALUES,
} from "./limits";

type Outline =
  | { kind: "closed"; end: number; items: number[]; values: number }
  /** Its brackets never close. */
  | { kind: "open" }
  | { kind: "refused"; problem: string; at: number };

const QUOTE = 1;
const OPENING = 2;
const CLOSING = 3;
const COMMA = 4;
/** By a character's code. */
const ROLES = new Uint8Array(2 ** 16);
for (const [characters, role] of Object.entries({ '"': QUOTE, "{[": OPENING, "}]": CLOSING, ",": COMMA }))
  for (const character of characters) ROLES[character.charCodeAt(0)] = role;

/** A regular expression passes over plain text several times as fast as a loop, but takes longer to start. */
const LONG_RUN = 16;
const PLAIN = /[^"{}[\],]*/y;

/**
 * Where the JSON or flow-style value at `start` ends, and where its items begin, by matching brackets outside strings.
 * Parsed, brackets and commas take twenty times their size, so this is also where limits are first held.
 */
export function outlineOf(text: string, start: number): Outline {
  const { length } = text;
  const isArray = text[start] === "[";
  const itemDepth = isArray ? 1 : 2;
  const items: number[] = [];
  let depth = 0;
  let values = 0;
  let itemAt = start;
  let valuesBeforeItem = 0;
  let inItems = isArray;
  // A list or map is counted where it closes, and any other value at the comma after it.
  let isCounted = false;

  for (let at = start, run = 0; at < length; at++) {
    const role = ROLES[text.charCodeAt(at)];
    if (!role && at - itemAt <= MAX_OBJECT_LENGTH) {
      if (depth === 1) inItems ||= text[at] === "i" && text.startsWith("items:", at);
      else if (++run === LONG_RUN) at = endOf(PLAIN, text, at) - 1;
      continue;
    }
    run = 0;
    if (at - itemAt > MAX_OBJECT_LENGTH || values - valuesBeforeItem > MAX_OBJECT_VALUES)
      return { kind: "refused", problem: OBJECT_TOO_LARGE, at: itemAt };
    if (values > MAX_VALUES) return { kind: "refused", problem: TOO_MANY_VALUES, at: start };

    if (role === QUOTE) {
      if (!isArray && depth === 1) inItems = text.startsWith('"items"', at);
      at = endOfString(text, at);
    } else if (role === OPENING) {
      if (depth === itemDepth && inItems) {
        if (items.push(at) > MAX_OBJECTS) return { kind: "refused", problem: TOO_MANY, at: start };
        itemAt = at;
        valuesBeforeItem = values;
      }
      if (++depth > MAX_DEPTH) return { kind: "refused", problem: TOO_DEEP, at };
    } else if (role === CLOSING) {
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
