import { countLines, type Document, type Passage } from "./document";
import { listAt, type Json } from "./json";
import { parseJson } from "./json-text";
import { ManifestError, type Origin } from "./origin";
import { outlineOf } from "./outline";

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
  if (start === undefined) return null;
  const outline = outlineOf(text, start);
  if (outline.kind === "open") return null;
  if (outline.kind === "refused")
    throw new ManifestError(outline.problem, originAt(line + countLines(text.slice(0, outline.at))));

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
