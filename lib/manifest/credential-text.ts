import { COMMAND_FORMS, FORMS } from "./credential-forms";
import { flagsCredential, mayBeCredential, namesCredential, tellingOf } from "./credential-names";
import { MASKED } from "./secret";

// Strangers' text passes through here, so the time must be linear. Each pattern is bounded, or consumes what it scans.

/** Where a credential stands in a text, and the name under which it does. */
interface Span {
  start: number;
  end: number;
  name: string;
}

const BASE64 = /(?<![\w+/])([A-Za-z\d+/]{14,}={0,2})/dg;
const BINARY = /[^\s -~\x80-\xff]/;

const NAME = /[\w.-]+/g;
/** All that may come before a name that opens its line. */
const LINE_OPENING = /^[ \t]*(?:[#;]+ ?|- +)?(?:export +)?["']?$/;
/** A command that sets the name after it, as in a Dockerfile or a web server's configuration. */
const SETTER =
  /^[ \t]*(?:ENV|SetEnv|set|Header|\w+_(?:header|param)|(?:RequestHeader|http-request) set(?:-header)?) +\$?$/;
const LONGEST_OPENING = 200;

const ASSIGNS = /(?:\\{0,7}["'])?\]?[ \t]*(?:=>|:=|=(?!=)|:(?!\/\/))[ \t]*/y;
const AFTER_FLAG = /["']?,?\s+(?:\\\s+|- +)?(?![\s\\]|["']?--)/y;
/** `requirepass x`, and `define('DB_PASSWORD', 'x')`. */
const AFTER_DIRECTIVE = /[ \t]+(?=(?:"[^"\n]{0,999}"|[^\s{]{1,999});?[ \t]*(?:$|#))/my;
const AFTER_CONSTANT = /["'], ?(?=["'][^\n]{0,999}?["']\))/y;
const AFTER_TAG = /(?: [^<>]{0,200})?(?<!\/)>\s*/y;
/** The second half of `name: DB_PASSWORD` and `value: x`, in YAML, JSON or XML. */
const NAMED_VALUE =
  /(?:\\{0,7}["'])?(?:(?:,?\s{0,200}\\{0,7}["']?value\\{0,7}["']?[ \t]{0,9}[:=][ \t]*)|(?<tag>(?:<\/\w{1,9}>|>)\s{0,200}<value>|>)\s*)/iy;
/** The same pair with its value first, as an item of a YAML list or an element of XML. */
const VALUE_FIRST =
  /(?:^ {0,200}- value: ([^\r\n]*)\r?\n {1,200}name: ["']?|<\w{1,40} value="([^"]*)" (?:name|key)=")(?<name>[\w.-]+)/dgm;
const AFTER_NAMING =
  /\b(?:name|key)(?:\\{0,7}["'])?(?: ?[:=] {0,9}(?:\\{0,7}["'])?|>)$|\bpath: ["']?(?:\/[\w.~-]+)*\/$/i;
const AFTER_HEADER_FLAG = /(?:-H|--header)[ =]?["']?$/;

const QUOTED = /"""([^]*?)(?:"""|$)|"((?:[^"\\]|\\[^])*)|'((?:[^']|'')*)|\\{1,7}"((?:[^"\\]|\\+[^"\\])*)|\[([^\]]*)/dy;
const ELEMENT = /<!\[CDATA\[([^]*?)(?:\]\]>|$)|([^<]*)(?=<\/)/dy;
/** A bare value that opens its line ends with it, or at the next setting of a connection string or a command. */
const REST_OF_LINE = /((?:(?!;[\w ]{1,40}=|&\w{1,40}=| --\w)(?:\\\r?\n|[^\r\n]))*)/dy;
const TO_SEMICOLON = /(\{[^}\n]*|[^;"\r\n]*)/dy;
const TO_COMMA = /((?:(?!, )[^}"'\r\n])*)/dy;
const WORD = /((?:(?![;&,][\w ]{1,40}=)[^\s"'])*)/dy;
const OPENS_SECTION = /\{(?:\s|\}|["']|[\w-]{1,64}: )|\[\s{0,200}[{\]]/y;
const BLOCK_MARK = /(?:[|>][+\d-]{0,2})?[ \t]*(?=\r?\n)/y;
const LINE = /\r?\n([ \t]*)([^\r\n]*)/y;
const ENTRY = /^(?:- +)?["']?[\w./-]+["']?:(?: |$)/;

/**
 * Masks the credentials in a file, a command, an address or a sentence. `mask` gives what takes the place of each. If
 * the text is one of a list of arguments, `lead` has those before it.
 */
export function maskText(
  text: string,
  mask: (credential: string, name: string) => string = () => MASKED,
  lead = "",
): string {
  const spans = [...spansByForm(text), ...spansInCommand(text, lead), ...spansByName(text)]
    .filter(({ start, end, name }) => mayBeCredential(name, text.slice(start, end)))
    .sort((a, b) => a.start - b.start);
  const merged: Span[] = [];
  for (const span of spans) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  const pieces = merged.map(
    ({ start, end, name }, index) =>
      text.slice(merged[index - 1]?.end ?? 0, start) + mask(text.slice(start, end), name),
  );
  return pieces.join("") + text.slice(merged.at(-1)?.end ?? 0);
}

function* spansOfForms(forms: typeof FORMS, text: string): Generator<Span> {
  for (const [name, form] of forms) {
    form.lastIndex = 0;
    for (let match; (match = form.exec(text));) yield spanOf(match, name);
  }
}

/** A password that is an argument of its own ends with that, whatever spaces or quotes it has. */
function* spansInCommand(text: string, lead: string): Generator<Span> {
  const offset = lead === "" ? 0 : lead.length + 1;
  for (const { start, end, name } of spansOfForms(COMMAND_FORMS, lead === "" ? text : `${lead} ${text}`)) {
    const isOwnArgument = offset > 0 && !/\s/.test(text.slice(0, start - offset));
    if (start >= offset) yield { start: start - offset, end: isOwnArgument ? text.length : end - offset, name };
  }
}

function* spansByForm(text: string): Generator<Span> {
  yield* spansOfForms(FORMS, text);
  for (const match of text.matchAll(BASE64)) {
    const decoded = match[0].length % 4 === 0 ? atob(match[0]) : "";
    if (decoded !== "" && !BINARY.test(decoded) && maskText(decoded) !== decoded) yield spanOf(match, "base64");
  }
  for (const match of text.matchAll(VALUE_FIRST)) {
    const name = match.groups?.name ?? "";
    if (tellingOf(name) !== null) yield spanOf(match, name);
  }
}

/** The first group that took part. */
function spanOf(match: RegExpExecArray, name: string): Span {
  const groups = match.indices?.slice(1) ?? [];
  const [start, end] = groups.find((group) => group !== undefined) ?? [match.index, match.index];
  return { start, end, name };
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** A name in a text, with what comes before it on its line, as far as that can matter. */
interface Found {
  text: string;
  name: string;
  end: number;
  before: string;
  opensLine: boolean;
}

function* spansByName(text: string): Generator<Span> {
  /** The YAML keys above the present line. */
  const above: { name: string; column: number; children: Set<string> }[] = [];
  const secretData = /\bkind: ["']?Secret\b/.test(text) ? ["stringData", "data"] : ["stringData"];
  for (let at = 0, match; (match = matchAt(NAME, text, at));) {
    const [name] = match;
    at = match.index + name.length;
    const near = text.slice(Math.max(match.index - LONGEST_OPENING, 0), match.index);
    const before = near.slice(near.lastIndexOf("\n") + 1);
    const opensLine = LINE_OPENING.test(before);
    let tells = tellingOf(name) !== null;
    if (opensLine && text[at] === ":") {
      while ((above.at(-1)?.column ?? -1) >= before.length) above.pop();
      const parent = above.at(-1);
      tells =
        secretData.includes(parent?.name ?? "") ||
        namesCredential(name, parent?.name ?? "", (sibling) => sibling === "name" && !!parent?.children.has(sibling));
      parent?.children.add(name);
      above.push({ name, column: before.length, children: new Set() });
    }
    const span = tells && valueOf({ text, name, end: at, before, opensLine });
    if (!span) continue;
    yield span;
    at = Math.max(at, span.end);
  }
}

/** The value that follows a telling name, in whichever syntax. */
function valueOf(found: Found): Span | null {
  const { text, name, end, before, opensLine } = found;
  const read = (after: RegExpExecArray, bare: RegExp): Span | null => {
    const start = end + after[0].length;
    if (bare !== ELEMENT && matchAt(OPENS_SECTION, text, start)) return null;
    const match = (bare !== ELEMENT && matchAt(QUOTED, text, start)) || matchAt(bare, text, start);
    return match && spanOf(match, name);
  };

  const named = AFTER_NAMING.test(before) && matchAt(NAMED_VALUE, text, end);
  if (named && named.groups?.tag) return read(named, ELEMENT);
  if (named && !named[0].includes("\n")) return read(named, TO_COMMA);
  if (named) return withBlock(found, end + named[0].length, named[0].search(/value/i) - named[0].indexOf("\n") - 1);

  const tag = /<(?:\w{1,20}:)?$/.test(before) && matchAt(AFTER_TAG, text, end);
  if (tag) return read(tag, ELEMENT);
  // As in `<add key="Name" value="x">`.
  if (name.toLowerCase() === "key" && /<[^>]*$/.test(before)) return null;

  const assigns = matchAt(ASSIGNS, text, end);
  if (assigns?.[0].includes("="))
    return read(assigns, opensLine ? REST_OF_LINE : /; ?$/.test(before) ? TO_SEMICOLON : WORD);
  if (assigns) {
    const start = end + assigns[0].length;
    // With no space after it, a colon is more often that of `host:port` or `image:tag`.
    const isTight = assigns[0] === ":" && /\S/.test(text[start] ?? "") && !AFTER_HEADER_FLAG.test(before);
    if (isTight && !(opensLine && (/pass/i.test(name) || (/\D/.test(text[start] ?? "") && name.includes(".")))))
      return null;
    return opensLine ? withBlock(found, start, before.length) : read(assigns, TO_COMMA);
  }

  // "Password required" is a sentence, unless it is indented as a section's setting is.
  const isProse = /^[A-Z][a-z]+$/.test(name) && !/^[ \t]+$/.test(before);
  const isDirective = SETTER.test(before) || (opensLine && tellingOf(name) === "strong" && !isProse);
  const after = flagsCredential(name)
    ? matchAt(AFTER_FLAG, text, end)
    : (isDirective && matchAt(AFTER_DIRECTIVE, text, end)) || matchAt(AFTER_CONSTANT, text, end);
  return after && read(after, WORD);
}

/** A YAML value at `start`, whose key is in `column`: the rest of the line, and the lines that belong to it. */
function withBlock({ text, name }: Found, start: number, column: number): Span | null {
  if (matchAt(OPENS_SECTION, text, start)) return null;
  const mark = matchAt(BLOCK_MARK, text, start)?.[0];
  const quoted = matchAt(QUOTED, text, start);
  if (quoted) return spanOf(quoted, name);
  let end = start + (mark ?? matchAt(/[^\r\n]*/y, text, start)?.[0] ?? "").length;
  let first = mark === undefined ? start : undefined;
  for (let at = end, line; (line = matchAt(LINE, text, at));) {
    const [whole, indent = "", content = ""] = line;
    at += whole.length;
    if (content === "") continue;
    const belongs = indent.length > column || (mark === "" && indent.length === column && content.startsWith("- "));
    // The entries of a section are judged by their own names.
    if (!belongs || (!mark && ENTRY.test(content))) break;
    first ??= at - content.length;
    end = at;
  }
  return first === undefined ? null : { start: first, end, name };
}
