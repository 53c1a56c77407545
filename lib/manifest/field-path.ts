import { escapeUnseen } from "../text/visible";

/** Key and set values are held as text, because that is all that a printed path keeps of them. */
export type Step =
  { field: string } | { index: number } | { key: Readonly<Record<string, string>> } | { value: string };
export type FieldPath = readonly Step[];

/** A rule's path: `*` is any field and `[*]` any item. */
export type PatternStep = Step | { any: "field" | "item" };
export type PathPattern = readonly PatternStep[];

const QUOTED = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;
const ATOM = String.raw`(?:${QUOTED}|[^,=\]"]*)`;
const PAIR = new RegExp(`(${ATOM})=(${ATOM})`, "gs");
const STEP = new RegExp(
  String.raw`(?:^|(?!^)\.)(?<name>[\w-]+|\*)|\[(?:(?<quoted>${QUOTED})|(?<index>\d{1,15}|\*)|=(?<value>${ATOM})|(?<pairs>${ATOM}=${ATOM}(?:,${ATOM}=${ATOM})*))\]`,
  "ys",
);

export function printPath(path: PathPattern): string {
  let text = "";
  for (const step of path) text += printStep(step);
  return text.startsWith(".") ? text.slice(1) : text;
}

/** One step as it is printed after another. */
export function printStep(step: PatternStep): string {
  if ("any" in step) return step.any === "field" ? ".*" : "[*]";
  if ("field" in step) return /^[\w-]+$/.test(step.field) ? `.${step.field}` : `[${quote(step.field)}]`;
  if ("index" in step) return `[${step.index}]`;
  if ("value" in step) return `[=${printAtom(step.value)}]`;
  // With nothing before its `=`, a key would be read as a set's value.
  const pairs = Object.entries(step.key).map(([name, value]) => `${printAtom(name) || '""'}=${printAtom(value)}`);
  return `[${pairs.join(",")}]`;
}

function printAtom(text: string): string {
  return /[,=\]"]/.test(text) || escapeUnseen(text) !== text ? quote(text) : text;
}

/** Two names that differ only in what cannot be seen still get paths that look different. */
function quote(text: string): string {
  return escapeUnseen(JSON.stringify(text));
}

/** Throws a SyntaxError that says where the text stops being a path. */
export function parsePattern(text: string): PathPattern {
  const steps: PatternStep[] = [];
  let offset = 0;
  do {
    STEP.lastIndex = offset;
    const groups = STEP.exec(text)?.groups;
    const step = groups && stepOf(groups);
    if (!step) {
      throw new SyntaxError(
        `${JSON.stringify(text)} is not a field path from character ${offset + 1}. ` +
          `Paths look like spec.ports[port=80].name or metadata.labels["app.kubernetes.io/name"]`,
      );
    }
    offset = STEP.lastIndex;
    steps.push(step);
  } while (offset < text.length);
  return steps;
}

/** The inverse of `printPath`. Throws a SyntaxError. */
export function parsePath(text: string): FieldPath {
  return parsePattern(text).map((step) => {
    if ("any" in step) throw new SyntaxError(`${JSON.stringify(text)} has a wildcard, so it names no single field`);
    return step;
  });
}

/** Null if a key names a field twice. */
function stepOf({ name, quoted, index, value, pairs = "" }: Partial<Record<string, string>>): PatternStep | null {
  if (name !== undefined) return name === "*" ? { any: "field" } : { field: name };
  if (quoted !== undefined) return { field: readAtom(quoted) };
  if (index !== undefined) return index === "*" ? { any: "item" } : { index: Number(index) };
  if (value !== undefined) return { value: readAtom(value) };
  const entries = [...pairs.matchAll(PAIR)].map(([, key = "", text = ""]) => [readAtom(key), readAtom(text)] as const);
  const key = Object.fromEntries(entries);
  return Object.keys(key).length === entries.length ? { key } : null;
}

function readAtom(text: string): string {
  return text.startsWith('"') ? (JSON.parse(text) as string) : text;
}

/** Whether `path` is `ancestor` or lies under it. */
export function isWithin(path: FieldPath, ancestor: FieldPath): boolean {
  return ancestor.every((step, depth) => {
    const own = path[depth];
    return own !== undefined && (own === step || printStep(own) === printStep(step));
  });
}

/** Whether one path is at, under or above the other. */
export function overlaps(a: FieldPath, b: FieldPath): boolean {
  return a.length < b.length ? isWithin(b, a) : isWithin(a, b);
}

export function fieldsPath(...names: string[]): FieldPath {
  return names.map((field) => ({ field }));
}

/** The fields on a path whose `labels` or `annotations` it goes into, such as `metadata`. */
export function labelHoldersOn(path: FieldPath): string[] {
  const names = path.map((step) => ("field" in step ? step.field : ""));
  return names.filter((_, depth) => ["labels", "annotations"].includes(names[depth + 1] ?? ""));
}
