export interface Placeholder {
  text: string;
  /** Flux and envsubst fill a `variable`, the Argo CD Vault Plugin a `vault`, and Kustomize a name's `hash`. */
  form: "variable" | "vault" | "hash";
}

/** A text with placeholders. There is a literal before each, and one after the last. */
export interface Template {
  literals: string[];
  placeholders: Placeholder[];
}

/** What counts as a placeholder in one object. */
export interface Syntax {
  /** Leaves `${VAR}` as ordinary text. */
  noVariables?: boolean;
  /** `paths`, the default, is `<path:…#…>`. `keys` adds `<key>`. */
  vault?: "none" | "paths" | "keys";
  /** `$$` stands for `$`. */
  unescapes?: boolean;
  /** Names whose hash was made from ciphertext. */
  sealedNames?: readonly string[] | undefined;
}

export const NAME_HASH = /(?<=-)[245-9bcdfghkmt]{10}$/;

const TOKEN = new RegExp(
  [
    String.raw`\$\$`,
    String.raw`\$\{#?[A-Za-z_]\w*(?:[:=+?/^,#%-](?:[^{}\n]|\{[^{}\n]{0,200}\}){0,1000})?\}`,
    String.raw`\$ARGOCD_(?:APP|ENV)_\w+`,
    String.raw`<path:[^<>#\n]+#[^<>\n]+>`,
    String.raw`<[\w.-]+(?: ?\|[^<>\n]+)?>`,
  ].join("|"),
  "g",
);
const SET_BY_SHELL = /^(HOME|PWD|OLDPWD|PATH|SHELL|IFS|TMPDIR|RANDOM|PPID|PIPESTATUS|OPTARG|OPTIND|BASH\w*)$/;
const ALPHANUMERIC = /^[A-Za-z\d]{2}$/;

/** Null for a text that is written as it stands. */
export function parseTemplate(text: string, syntax: Syntax = {}): Template | null {
  if (syntax.sealedNames?.includes(text)) {
    const stem = text.replace(NAME_HASH, "");
    return { literals: [stem, ""], placeholders: [{ text: text.slice(stem.length), form: "hash" }] };
  }
  if (!text.includes("$") && !text.includes("<")) return null;
  const template: Template = { literals: [], placeholders: [] };
  let [literal, read] = ["", 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const form = formOf(token, syntax);
    literal += text.slice(read, index);
    read = index + token.length;
    if (form) {
      template.literals.push(literal);
      template.placeholders.push({ text: token, form });
      literal = "";
    } else literal += token === "$$" && syntax.unescapes ? "$" : token;
  }
  template.literals.push(literal + text.slice(read));
  return template.literals[0] === text ? null : template;
}

function formOf(token: string, { noVariables, vault = "paths" }: Syntax): Placeholder["form"] | null {
  if (token.startsWith("<"))
    return vault === "keys" || (vault === "paths" && token.startsWith("<path:")) ? "vault" : null;
  return noVariables || token === "$$" || SET_BY_SHELL.test(variableIn(token)) ? null : "variable";
}

export function variableIn(placeholder: string): string {
  return /\w+/.exec(placeholder)?.[0] ?? "";
}

/** The template with these values in it. A placeholder that has none stays. */
export function textOf({ literals, placeholders }: Template, values: readonly (string | undefined)[] = []): string {
  return literals.map((literal, index) => literal + (values[index] ?? placeholders[index]?.text ?? "")).join("");
}

/**
 * The values that make `text` of the template, the shortest first. With `wholeWords`, none begins or ends inside a
 * word, so that a manifest cannot guess a Secret's value letter by letter.
 */
export function matchOf({ literals }: Template, text: string, wholeWords = false): string[] | null {
  const [first = "", ...others] = literals;
  if (others.length === 0) return text === first ? [] : null;
  if (!text.startsWith(first)) return null;
  const splitsWord = (at: number): boolean => wholeWords && at > 0 && ALPHANUMERIC.test(text.slice(at - 1, at + 1));
  const values: string[] = [];
  let start = first.length;
  for (const [index, literal] of others.entries()) {
    const end = index === others.length - 1 ? text.length - literal.length : text.indexOf(literal, start);
    if (end < start || !text.startsWith(literal, end) || splitsWord(start) || splitsWord(end)) return null;
    values.push(text.slice(start, end));
    start = end + literal.length;
  }
  return values;
}

/** Whether it is one placeholder and nothing else, which may then stand for a value of any type. */
export function isBare({ literals }: Template): boolean {
  return literals.length === 2 && literals.join("") === "";
}
