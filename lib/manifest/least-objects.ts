const LIST = /^kind: *["']?\w*List\b/m;
const FIRST_ITEM = /(?:^(?:---[^\n]*\n)?|(?:^|\n)items:[ \t\r]*\n)( *)- /;
/** A line that begins with a key ends the list above it. */
const NEXT_KEY = /\n[^\s#-]/g;

/**
 * How many objects a section holds at the least, told from how its lines begin, up to `most`. It knows the forms that
 * tools print, and is there to refuse too many before they fill memory. The parsers count whatever it misses.
 */
export function leastObjectsIn(section: string, most: number): number {
  if (/^(?:---)?\s*\{/.test(section)) return occurrences(section, "}\n{", most) + 1;
  const first = FIRST_ITEM.exec(section);
  if (!first || (first[0].includes("items:") && !LIST.test(section))) return 0;
  const start = (NEXT_KEY.lastIndex = first.index + first[0].length);
  return 1 + occurrences(section.slice(start, NEXT_KEY.exec(section)?.index), `\n${first[1] ?? ""}- `, most);
}

function occurrences(text: string, part: string, most: number): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0 && count < most; at = text.indexOf(part, at + 1)) count++;
  return count;
}
