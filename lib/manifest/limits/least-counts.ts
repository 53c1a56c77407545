import { MAX_OBJECT_LENGTH } from "./limits";
import { endOf, outlineOf } from "./outline";

const LIST = /^["']?kind["']?: *["']?\w*List\b/m;
const FIRST_ITEM = /(?:^(?:---[^\n]*\n)?|(?:^|\n)items:[ \t\r]*(?:#.*\r?)?\n)(?:[ \t]*(?:#.*)?\r?\n){0,1000}( *)- /;

/** What stands between a line's indent and its value: dashes, a key, an anchor and a tag. */
const LEAD = /(?:-[ \t]+){0,100}(?:[^\n[{]{1,1000}?:[ \t]+)?(?:[&!]\S{0,1000}[ \t]+){0,2}/y;
/** Up to the first character that could begin a text or a bracket. */
const PLAIN = /[^|>"'[{]*/y;

/**
 * How many objects a section holds at the least, told from how its lines begin, up to `most`. It knows the forms that
 * tools print, and is there to refuse too many before they fill memory. The parsers count whatever it misses.
 */
export function leastObjectsIn(section: string, most: number): number {
  if (/^(?:---)?\s*\{/.test(section)) return jsonLinesIn(section, most);
  return blockItemsIn(section, most + 1).length;
}

/**
 * Where the items begin of the block-style list of objects that a section holds, up to `most` of them. It looks no
 * further than one that is too long, or than a head that is.
 */
export function blockItemsIn(section: string, most: number): number[] {
  const first = FIRST_ITEM.exec(section.slice(0, MAX_OBJECT_LENGTH));
  if (!first || (first[0].includes("items:") && !LIST.test(section))) return [];
  // A line that begins with a key ends the list above it.
  const next = new RegExp(`\\n(?:( {${first[1]?.length ?? 0}}- )|[^\\s#-])`);
  let at = first.index + first[0].length;
  const starts = [at];
  while (starts.length < most) {
    const line = next.exec(section.slice(at, at + MAX_OBJECT_LENGTH));
    if (!line?.[1]) break;
    starts.push((at += line.index + 1));
  }
  return starts;
}

function jsonLinesIn(text: string, most: number): number {
  let count = 1;
  for (let at = text.indexOf("\n{"); at >= 0 && count <= most; at = text.indexOf("\n{", at + 1))
    if (text[at - 1] === "}") count++;
  return count;
}

/**
 * About how many values a text holds, up to `most`: one for each line that is not inside a text, and what its brackets
 * hold. It is there to refuse too many before they fill memory, and errs low. The parsers count whatever it misses.
 */
export function leastValuesIn(text: string, most: number): number {
  let [values, lastValue, plainEnd] = [0, 0, 0];
  /** Lines that are indented further than this go on with a text. */
  let textIndent = Infinity;
  for (let at = 0, next; at < text.length && values <= most; at = next) {
    const start = at;
    next = lineAfter(text, at);
    while (text[at] === " ") at++;
    const indent = at - start;
    // What is too long for an object is refused as such.
    if (at - lastValue > MAX_OBJECT_LENGTH) break;
    if (indent > textIndent || text[at] === "#" || text[at] === "\n" || text[at] === "\r") continue;
    lastValue = at;
    values += 1;
    textIndent = Infinity;
    if (plainEnd < at) plainEnd = endOf(PLAIN, text, at);
    if (plainEnd >= next) continue;
    at = endOf(LEAD, text, at);
    const first = text[at];
    if (first === "|" || first === ">" || first === '"' || first === "'") textIndent = indent;
    if (first !== "{" && first !== "[") continue;
    const outline = outlineOf(text.slice(at, at + MAX_OBJECT_LENGTH), 0);
    // A longer list is outlined before it is parsed, and an open bracket is the parser's to report.
    if (outline.kind !== "closed") break;
    values += outline.values;
    next = lineAfter(text, at + outline.end);
  }
  return values;
}

function lineAfter(text: string, at: number): number {
  return text.indexOf("\n", at) + 1 || text.length;
}
