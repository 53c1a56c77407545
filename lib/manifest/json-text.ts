import { isObject, type Json } from "./json";

// Node 20's JSON cannot read or write a 64-bit integer, so each one crosses it as a marked string.
const MARK = `int64:${crypto.randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
/** Spelt out, because the regular expression engine then skips ahead, and is several times as fast. */
const SIXTEEN_DIGITS = /\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d/;
const LONG_NUMBER = /(?:^|[:,[])\s*-?\d{16}/;
const MAY_NEED_ESCAPE = /[^ !#-[\]-~]/;
const QUOTE_OR_NUMBER = /"|-?\d[\d.eE+-]*/g;
/** Quoting must not make valid what was not, so this takes no leading zero, and nothing that stands as a key. */
const LONG_INTEGER = /-?[1-9]\d{15,18}(?![\d.eE+-]|\s*:)/y;

/** An integer as Kubernetes reads it: exact within 64 bits, a double beyond. */
export function integerOf(exact: bigint): number | bigint {
  const rounded = Number(exact);
  return Number.isSafeInteger(rounded) || BigInt.asIntN(64, exact) !== exact ? rounded : exact;
}

/** `JSON.parse`, exact to 64 bits. */
export function parseJson(text: string): Json {
  if (!SIXTEEN_DIGITS.test(text) || !LONG_NUMBER.test(text)) return JSON.parse(text) as Json;
  return JSON.parse(withMarks(text), (_, value: unknown) =>
    typeof value === "string" && value.startsWith(MARK) ? integerOf(BigInt(value.slice(MARK.length))) : value,
  ) as Json;
}

function withMarks(text: string): string {
  let [marked, copied] = ["", 0];
  QUOTE_OR_NUMBER.lastIndex = 0;
  for (let token; (token = QUOTE_OR_NUMBER.exec(text));) {
    LONG_INTEGER.lastIndex = token.index;
    if (token[0] === '"') QUOTE_OR_NUMBER.lastIndex = endOfString(text, token.index) + 1;
    else if (LONG_INTEGER.test(text)) {
      marked += `${text.slice(copied, token.index)}"${MARK}${token[0]}"`;
      copied = QUOTE_OR_NUMBER.lastIndex;
    }
  }
  return marked + text.slice(copied);
}

/**
 * Where the string that opens at `opening` closes, or else the end of the text. Not a RegExp, which overflows the stack
 * on many escapes, and takes quadratic time over a string that never ends.
 */
export function endOfString(text: string, opening: number): number {
  for (let quote = opening; (quote = text.indexOf('"', quote + 1)) >= 0;) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}

/** `JSON.stringify`, exact to 64 bits. */
export function printJson(value: unknown, indent?: number): string {
  try {
    // Several times as fast without a replacer, and few values hold the bigint that makes it throw.
    return JSON.stringify(value, null, indent);
  } catch {
    return printWithBigints(value, indent);
  }
}

function printWithBigints(value: unknown, indent?: number): string {
  const marked = (_: string, item: unknown): unknown => (typeof item === "bigint" ? MARK + item.toString() : item);
  return JSON.stringify(value, marked, indent).replace(MARKED, "$1");
}

/** The same text for equal values, whatever their key order. For hashing and for keys of maps. */
export function canonicalJson(value: Json): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "bigint") return value.toString();
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  let text = "";
  for (const key of Object.keys(value).sort())
    text += `${text && ","}${quoted(key)}:${canonicalJson(value[key] as Json)}`;
  return `{${text}}`;
}

function quoted(text: string): string {
  return MAY_NEED_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

/** A value as a path holds it, in the key of a list item. */
export function keyText(value: Json): string {
  return typeof value === "string" ? value : canonicalJson(value);
}
