import { FetchError } from "../../../../model/error";
import { looseGlob } from "../globs";

/** Gives a variable's value, which is null if it cannot be known. `hasDefault` says that it need not be set. */
export type Variables = (name: string, hasDefault: boolean) => string | null;

const HEAD = /(#?)([\p{L}\p{Nd}_]+)(:[-=?+]|=|:|,,?|\^\^?|\/[/#%]?|##?|%%?|)/uy;
const DEFAULTS = /^(:[-=?+]|=)$/;
const MAX_NESTING = 20;
const LONGEST = 4 * 1024 * 1024;
/** Trimming by a glob tries every length. */
const LONGEST_TRIMMED = 5000;

/** What Flux makes of `${…}` and `$$`. An expression whose value cannot be known stays as it is written. */
export function envsubst(text: string, variables: Variables): string {
  let at = 0;
  const take = (mark: string): boolean => text.startsWith(mark, at) && (at += mark.length) > 0;

  /** Reads up to one of `ends`. */
  function word(ends: string, escapes: boolean, depth: number): string | null {
    let result: string | null = "";
    while (at < text.length && !ends.includes(text.charAt(at))) {
      const isEscape = escapes && ["$$", "\\/", "\\\\"].some((pair) => text.startsWith(pair, at));
      if (isEscape) at += 1;
      const part = !isEscape && take("${") ? expression(depth + 1) : text.charAt(at++);
      result = result === null || part === null ? null : result + part;
    }
    return result;
  }

  function expression(depth: number): string | null {
    HEAD.lastIndex = at;
    const [head, length, name = "", operator = ""] = HEAD.exec(text) ?? [];
    if (head === undefined || (length && operator) || depth > MAX_NESTING) throw malformed();
    at += head.length;
    const words: (string | null)[] = [];
    if (operator.startsWith("/")) {
      words.push(word("/", true, depth));
      if (!take("/")) throw malformed();
      words.push(word("}", true, depth));
    } else if (operator === ":") {
      words.push(word(":}", false, depth));
      if (take(":")) words.push(word("}", false, depth));
    } else if (/^[:=#%]/.test(operator)) words.push(word("}", false, depth));
    if (!take("}")) throw malformed();

    const value = variables(name, DEFAULTS.test(operator));
    if (value === null) return null;
    if (DEFAULTS.test(operator)) return value === "" ? (words[0] ?? null) : value;
    if (words.includes(null)) return null;
    return length ? String(Buffer.byteLength(value)) : applied(operator, value, words as string[]);
  }

  let result = "";
  for (let next = text.indexOf("$"); next >= 0; next = text.indexOf("$", at)) {
    result += text.slice(at, next);
    at = next;
    if (take("${")) result += expression(0) ?? text.slice(next, at);
    else if (take("$$") || take("$")) result += "$";
    if (result.length > LONGEST) throw tooLong();
  }
  return result + text.slice(at);
}

function applied(operator: string, value: string, [first = "", second]: string[]): string {
  const [initial = ""] = value;
  const other = second ?? "";
  switch (operator) {
    case "^^":
      return value.toUpperCase();
    case ",,":
      return value.toLowerCase();
    case "^":
      return initial.toUpperCase() + value.slice(initial.length);
    case ",":
      return initial.toLowerCase() + value.slice(initial.length);
    case ":":
      return slice(value, first, second);
    case "/":
      return value.replace(first, () => other);
    case "//":
      if (value.split(first).length * other.length > LONGEST) throw tooLong();
      return value.replaceAll(first, () => other);
    case "/#":
      return value.startsWith(first) ? other + value.slice(first.length) : value;
    case "/%":
      return value.endsWith(first) ? value.slice(0, value.length - first.length) + other : value;
    case "":
      return value;
    default:
      return trimmed(operator, value, first);
  }
}

/** Counts bytes, as Go does. */
function slice(value: string, offset: string, length: string | undefined): string {
  if (![offset, length ?? "0"].every((number) => /^[-+]?\d+$/.test(number))) return value;
  const rest = Buffer.from(value).subarray(Number(offset));
  return rest.subarray(0, length === undefined ? undefined : Number(length)).toString();
}

/** `#` takes the shortest start that fits, `##` the longest, and `%` and `%%` the same of the end. */
function trimmed(operator: string, value: string, glob: string): string {
  if (value.length > LONGEST_TRIMMED) throw tooLong();
  const fits = looseGlob(glob);
  const isStart = operator.startsWith("#");
  const lengths = Array.from({ length: value.length }, (_, index) => index + 1);
  if (operator.length === 2) lengths.reverse();
  const cut = lengths.find((length) => fits(isStart ? value.slice(0, length) : value.slice(-length))) ?? 0;
  return isStart ? value.slice(cut) : value.slice(0, value.length - cut);
}

function malformed(): FetchError {
  return new FetchError("It has a ${ that Flux cannot read. Write $${ where no variable is meant.");
}

function tooLong(): FetchError {
  return new FetchError("A variable is too long for what is done with it.");
}
