const LIST = /^["']?kind["']?: *["']?\w*List\b/m;
const FIRST_ITEM = /(?:^(?:---[^\n]*\n)?|(?:^|\n)items:[ \t\r]*(?:#.*\r?)?\n)(?:[ \t]*(?:#.*)?\r?\n){0,1000}( *)- /;
/** A line that begins with a key ends the list above it. */
const NEXT_KEY = /\n[^\s#-]/g;

/**
 * How many objects a section holds at the least, told from how its lines begin, up to `most`. It knows the forms that
 * tools print, and is there to refuse too many before they fill memory. The parsers count whatever it misses.
 */
export function leastObjectsIn(section: string, most: number): number {
  if (/^(?:---)?\s*\{/.test(section)) return occurrences(section, "}\n{", most) + 1;
  const list = blockListIn(section);
  return list ? 1 + occurrences(section.slice(list.start, list.end), list.marker, most) : 0;
}

/** The block-style list of objects that a section holds, from its first item on. `marker` begins each further one. */
export function blockListIn(section: string): { start: number; end: number; marker: string } | null {
  const first = FIRST_ITEM.exec(section);
  if (!first || (first[0].includes("items:") && !LIST.test(section))) return null;
  const start = (NEXT_KEY.lastIndex = first.index + first[0].length);
  return { start, end: NEXT_KEY.exec(section)?.index ?? section.length, marker: `\n${first[1] ?? ""}- ` };
}

function occurrences(text: string, part: string, most: number): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0 && count < most; at = text.indexOf(part, at + 1)) count++;
  return count;
}
