import type { Json } from "./json";
import { leastObjectsIn } from "./limits/least-counts";
import { MAX_DOCUMENTS, MAX_OBJECTS, TOO_MANY, TOO_MANY_DOCUMENTS } from "./limits/limits";
import { ManifestError } from "./origin";

/** One parsed YAML or JSON document. Lines count from the top of the file. */
export interface Document {
  value: Json;
  line: number;
  /** Where the items of a list begin. */
  lines: Map<Json, number>;
}

/** A stretch of a file, and the line on which it begins. */
export interface Passage {
  text: string;
  line: number;
}

/** What lies between two `---`. `number` counts the empty ones too, as a reader of the file would. */
export interface Section extends Passage {
  number: number;
}

type Cut = Omit<Section, "line"> & { start: number };

const SEPARATOR = /(?<![^\n\r])\uFEFF?---(?![^ \t\r\n])/g;
const CONTENT = /(?<![^\n\r])(?:---|(?!---|%))[ \t\uFEFF]*[^\s#]/;
const BYTE_ORDER_MARK = /^\uFEFF?(---[^\n]*\n)?\uFEFF?/;

/** More than comments and directives. */
export function hasContent(text: string): boolean {
  return CONTENT.test(text);
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  for (let at = text.indexOf("\r"); at >= 0; at = text.indexOf("\r", at + 1)) if (text[at + 1] !== "\n") count++;
  return count;
}

/**
 * Cuts a stream at each `---` without parsing it, and leaves out sections that hold only comments. Too many are refused
 * at once, whereas a section's line is counted only when it is reached.
 */
export function sectionsOf(text: string, file: string | undefined): Iterable<Section> {
  const cuts: Cut[] = [];
  let [start, number, objects] = [0, 0, 0];

  function cutAt(end: number): void {
    const slice = text.slice(start, end);
    // Files that were joined with `cat` each bring their own byte-order mark. Replacing makes a copy, and a slice none.
    const section = slice.includes("\uFEFF") ? slice.replace(BYTE_ORDER_MARK, "$1") : slice;
    const isFilled = hasContent(section);
    if (isFilled || section.startsWith("---")) number += 1;
    if (isFilled) {
      cuts.push({ text: section, start, number });
      objects += Math.max(1, leastObjectsIn(section, MAX_OBJECTS));
    }
    if (objects > MAX_OBJECTS) throw new ManifestError(TOO_MANY, file);
    if (number > MAX_DOCUMENTS) throw new ManifestError(TOO_MANY_DOCUMENTS, file);
    start = end;
  }

  for (const separator of text.matchAll(SEPARATOR)) cutAt(separator.index);
  cutAt(text.length);
  return withLines(cuts, text);
}

function* withLines(cuts: Cut[], whole: string): Generator<Section> {
  let [reached, line] = [0, 1];
  for (const { text, start, number } of cuts) {
    line += countLines(whole.slice(reached, start));
    reached = start;
    yield { text, line, number };
  }
}
