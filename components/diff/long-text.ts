import { pairEqual, type Pair } from "./pair-items";

/** Shorter JSON reads well enough on its one line. */
const LONG_LINE = 160;
const MAX_INDENT = 40;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/**
 * The lines of two strings that hold JSON, laid out alike, if either is a long single line. Undefined for any other
 * pair, and where the layout would hide the only difference.
 */
export function spreadJson(values: Pair<unknown>): Pair<string[]> | undefined {
  const texts = [values.observed, values.desired].filter((value) => value !== undefined);
  if (!texts.some(isLongLine) || !texts.every(holdsJson)) return undefined;
  const spread = (value: unknown): string[] | undefined => (typeof value === "string" ? layOut(value) : undefined);
  const lines = { observed: spread(values.observed), desired: spread(values.desired) };
  const looksSame = lines.observed?.join("\n") === lines.desired?.join("\n");
  return looksSame && values.observed !== values.desired ? undefined : lines;
}

function isLongLine(value: unknown): boolean {
  return typeof value === "string" && value.length > LONG_LINE && !value.trim().includes("\n");
}

function holdsJson(value: unknown): boolean {
  if (typeof value !== "string" || !/^\s*[{[]/.test(value)) return false;
  try {
    JSON.parse(value);
    return true;
  } catch {
    return false;
  }
}

/** By tokens, since parsing and printing would round numbers, sort some keys and drop repeated ones. */
function layOut(json: string): string[] {
  let depth = 0;
  const newline = (): string => `\n${"  ".repeat(Math.min(depth, MAX_INDENT))}`;
  const parts = (json.match(JSON_TOKEN) ?? []).map((token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (token === "{" || token === "[" || token === ",") return token + newline();
    if (token === "}" || token === "]") return newline() + token;
    return token === ":" ? ": " : token.replace(/^([{[])\s+/, "$1");
  });
  return parts.join("").split("\n");
}

/** Like `pairEqual`, but lines that replace others stand opposite them, so that their words can be compared. */
export function pairLines(observed: string[], desired: string[]): Pair<number>[] {
  const pairs: Pair<number>[] = [];
  let opposite = 0;
  for (const pair of pairEqual(observed, desired)) {
    const removed = pair.observed === undefined ? pairs[opposite] : undefined;
    if (removed) removed.desired = pair.desired;
    else pairs.push(pair);
    if (pair.desired !== undefined) opposite = removed ? opposite + 1 : pairs.length;
  }
  return pairs;
}
