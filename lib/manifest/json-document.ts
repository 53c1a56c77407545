import { countLines, type Document, type Passage } from "./document";
import { listAt, type Json } from "./json";
import { parseJson } from "./json-text";
import { MAX_DEPTH, MAX_OBJECTS, TOO_MANY } from "./limits";
import { ManifestError, type Origin } from "./origin";

const OPENING = /^(?:---)?\s*(?=[{[])/;

/**
 * Reads the JSON object or array with which a passage begins. Null if it does not begin with one: JSON with a fault
 * may yet be YAML in flow style, and if not, the YAML parser says where the fault is without quoting it.
 */
export function readJsonDocument(
  { text, line }: Passage,
  originAt: (line: number) => Origin,
): { document: Document; rest: Passage } | null {
  const start = OPENING.exec(text)?.[0].length;
  const outline = start === undefined ? null : outlineOf(text, start);
  if (start === undefined || outline === null) return null;
  if (outline.items.length > MAX_OBJECTS) throw new ManifestError(TOO_MANY, originAt(line));

  let value: Json;
  try {
    value = parseJson(text.slice(start, outline.end));
  } catch {
    return null;
  }

  let reached = 0;
  const lineAt = (offset: number): number => {
    line += countLines(text.slice(reached, offset));
    reached = offset;
    return line;
  };
  const document: Document = { value, line: lineAt(start), lines: new Map() };
  const items = (Array.isArray(value) ? value : listAt(value, "items")).filter(
    (item) => item && typeof item === "object",
  );
  outline.items.forEach((offset, index) => document.lines.set(items[index] ?? null, lineAt(offset)));
  return { document, rest: { text: text.slice(outline.end), line: lineAt(outline.end) } };
}

/** Where the value ends, and where its items begin, by matching brackets outside strings. */
function outlineOf(text: string, start: number): { end: number; items: number[] } | null {
  const isArray = text[start] === "[";
  const items: number[] = [];
  let depth = 0;
  let inItems = isArray;

  for (let at = start; at < text.length && depth <= MAX_DEPTH; at++) {
    const character = text[at];
    if (character === '"') {
      if (!isArray && depth === 1) inItems = text.startsWith('"items"', at);
      at = endOfString(text, at);
    } else if (character === "{" || character === "[") {
      if (inItems && depth === (isArray ? 1 : 2)) items.push(at);
      depth++;
    } else if ((character === "}" || character === "]") && (--depth === 0 || items.length > MAX_OBJECTS)) {
      return { end: at + 1, items };
    }
  }
  return null;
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
