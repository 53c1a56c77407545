import { MAX_OBJECT_LENGTH } from "./limits";

const LIST = /^["']?kind["']?: *["']?\w*List\b/m;
const FIRST_ITEM = /(?:^(?:---[^\n]*\n)?|(?:^|\n)items:[ \t\r]*(?:#.*\r?)?\n)(?:[ \t]*(?:#.*)?\r?\n){0,1000}( *)- /;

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
