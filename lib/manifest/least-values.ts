import { MAX_OBJECT_LENGTH } from "./limits";
import { outlineOf } from "./outline";

/** What stands between a line's indent and its value: dashes, a key, an anchor and a tag. */
const LEAD = /(?:-[ \t]+){0,100}(?:[^\n[{]{1,1000}?:[ \t]+)?(?:[&!]\S{0,1000}[ \t]+){0,2}/y;

/**
 * About how many values a text holds, up to `most`: one for each line that is not inside a text, and what its brackets
 * hold. It is there to refuse too many before they fill memory, and errs low. The parsers count whatever it misses.
 */
export function leastValuesIn(text: string, most: number): number {
  let [values, lastValue] = [0, 0];
  /** Lines that are indented further than this go on with a text. */
  let textIndent = Infinity;
  for (let at = 0; at < text.length && values <= most; at = text.indexOf("\n", at) + 1 || text.length) {
    const start = at;
    while (text[at] === " ") at++;
    const indent = at - start;
    // What is too long for an object is refused as such.
    if (at - lastValue > MAX_OBJECT_LENGTH) break;
    if (indent > textIndent || isBlank(text[at])) continue;
    lastValue = at;
    LEAD.lastIndex = at;
    if (LEAD.test(text)) at = LEAD.lastIndex;
    const first = text[at];
    textIndent = first === "|" || first === ">" || first === '"' || first === "'" ? indent : Infinity;
    values += 1;
    if (first !== "{" && first !== "[") continue;
    const outline = outlineOf(text.slice(at, at + MAX_OBJECT_LENGTH), 0);
    // A longer list is outlined before it is parsed, and an open bracket is the parser's to report.
    if (outline.kind !== "closed") break;
    values += outline.values;
    at += outline.end;
  }
  return values;
}

function isBlank(first: string | undefined): boolean {
  return first === "#" || first === "\n" || first === "\r";
}
