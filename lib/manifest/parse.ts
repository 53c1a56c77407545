import { countLines, hasContent, sectionsOf, type Document, type Passage } from "./document";
import { refOf, type KubeObject } from "./identity";
import { get, isObject, listAt, textAt, type Json, type JsonObject } from "./json";
import { parseJson, printJson } from "./json-text";
import { leastValuesIn } from "./limits/least-counts";
import {
  expansionCheck,
  MAX_BYTES,
  MAX_DOCUMENTS,
  MAX_OBJECTS,
  MAX_VALUES,
  refuseLargeObject,
  TOO_LARGE,
  TOO_MANY,
  TOO_MANY_DOCUMENTS,
  TOO_MANY_VALUES,
} from "./limits/limits";
import { outlineOf } from "./limits/outline";
import { duplicateCheck, ManifestError, type Origin } from "./origin";
import { PROVENANCE } from "./provenance";
import { refuseStandIn, withSealedIdentity } from "./stand-ins";
import { readYamlDocuments, TEMPLATE } from "./yaml-document";

export { ManifestError, type Origin };

export interface Manifest {
  object: KubeObject;
  origin: Origin;
}

const OPENING = /^(?:---)?\s*(?=[{[])/;

export function decodeText(bytes: Uint8Array, file?: string): string {
  if (bytes.length > MAX_BYTES) throw new ManifestError(TOO_LARGE, file);
  refuseStandIn(bytes, file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new ManifestError(
      "The input is not UTF-8 text. If it is UTF-16 or a Windows code page, save it as UTF-8.",
      file,
    );
  }
}

/** The objects in YAML or JSON text, as kubectl reads them. Throws a `ManifestError`. */
export function parseManifests(text: string, file?: string): Manifest[] {
  return [...readManifests(text, file)];
}

/** `parseManifests`, one object at a time. A document is parsed only when it is reached, so a server can pause between. */
export function* readManifests(text: string, file?: string): Generator<Manifest, void> {
  let count = 0;
  for (const { value, lines, origin } of readDocuments(text, file)) {
    for (const manifest of manifestsIn(value, origin, lines)) {
      if (++count > MAX_OBJECTS) throw new ManifestError(TOO_MANY, file);
      yield manifest;
    }
  }
}

/** The documents that are not empty, whatever they hold. */
export function* readDocuments(text: string, file?: string): Generator<Document & { origin: Origin }, void> {
  if (text.length > MAX_BYTES) throw new ManifestError(TOO_LARGE, file);
  const checkExpansion = expansionCheck(text.length);
  // JSON documents follow each other with no `---`, so a section may hold several.
  let extra = 0;

  const sections = sectionsOf(text, file);
  // No value takes less than two characters.
  if (text.length > 2 * MAX_VALUES && leastValuesIn(text, MAX_VALUES) > MAX_VALUES)
    throw new ManifestError(TOO_MANY_VALUES, file);

  for (const section of sections) {
    const originAt = (line: number): Origin => ({
      ...(file !== undefined && { file }),
      document: section.number + extra,
      line,
    });
    const repeatsKind = section.text.indexOf("\nkind:", section.text.search(/^kind:/m) + 1) >= 0;
    for (const document of documentsIn(section, originAt)) {
      const origin: Origin = { ...originAt(document.line), ...(repeatsKind && { repeatsKind }) };
      if (origin.document > MAX_DOCUMENTS) throw new ManifestError(TOO_MANY_DOCUMENTS, file);
      checkExpansion(document.value, origin);
      if (document.value !== null) yield { origin, ...document };
      extra += 1;
    }
    extra -= 1;
  }
}

function* documentsIn(section: Passage, originAt: (line: number) => Origin): Generator<Document, void> {
  let rest = section;
  for (let json = readJsonDocument(rest, originAt); json !== null; json = readJsonDocument(rest, originAt)) {
    yield json.document;
    rest = json.rest;
  }
  if (hasContent(rest.text))
    yield* readYamlDocuments(rest, originAt).filter(({ value }) => rest === section || value !== null);
}

function* manifestsIn(value: Json, origin: Origin, lines: Document["lines"]): Generator<Manifest, void> {
  const items = itemsOf(value);
  if (items === null) {
    refuseLargeObject(value, origin);
    yield { object: detached(addressable(withSealedIdentity(withHookName(value)), origin)), origin };
    return;
  }
  if (items.length > MAX_OBJECTS) throw new ManifestError(TOO_MANY, origin);
  for (const item of items) {
    yield* manifestsIn(typedBy(value, item), { ...origin, line: lines.get(item) ?? origin.line }, lines);
  }
}

/** A string that the YAML parser cut from the text would keep all of that in memory, for as long as it is tracked. */
function detached(object: KubeObject): KubeObject {
  return parseJson(printJson(object)) as KubeObject;
}

function itemsOf(value: Json): Json[] | null {
  if (Array.isArray(value)) return value;
  const kind = textAt(value, "kind");
  const items = get(value, "items");
  if (!kind?.endsWith("List")) return null;
  if (items === null || (items === undefined && kind === "List")) return [];
  return Array.isArray(items) ? items : null;
}

/** The API server leaves the type out of a list's items. */
function typedBy(list: Json, item: Json): Json {
  const kind = textAt(list, "kind")?.slice(0, -"List".length);
  const apiVersion = textAt(list, "apiVersion");
  return isObject(item) && kind && apiVersion && !item.kind && !item.apiVersion ? { ...item, apiVersion, kind } : item;
}

/** Hooks often have only a `generateName`. That serves as its name until it runs. */
function withHookName(value: Json): Json {
  const name = textAt(value, "metadata", "generateName");
  if (!name || !isObject(value) || !isObject(value.metadata) || value.metadata.name) return value;
  const isHook = ["argocd.argoproj.io/hook", "helm.sh/hook"].some((key) =>
    textAt(value, "metadata", "annotations", key)?.match(/^\s*(?!crd-install)\w/),
  );
  return isHook ? { ...value, metadata: { ...value.metadata, name } } : value;
}

function addressable(value: Json, origin: Origin): KubeObject {
  const problem = isObject(value)
    ? whyUnaddressable(value)
    : "Expected an object with apiVersion, kind and metadata.name.";
  if (problem !== null) throw new ManifestError(problem, origin);
  return value as KubeObject;
}

function whyUnaddressable(object: JsonObject): string | null {
  if (PROVENANCE in object) return `The field ${PROVENANCE} is Driftgate's own.`;
  for (const field of ["apiVersion", "kind", "metadata.name", "metadata.namespace"]) {
    const value = get(object, ...field.split(".")) ?? "";
    if (typeof value !== "string") return `${field} must be text. Quote it if it looks like a number or a boolean.`;
    if (value.includes("{{")) return TEMPLATE;
    if (value !== "" || field === "metadata.namespace") continue;
    return field === "metadata.name" && textAt(object, "metadata", "generateName")
      ? "The object has generateName but no metadata.name, so it cannot be matched with a live object."
      : `The object has no ${field}.`;
  }
  return null;
}

/** Throws if two manifests are the same object. Call it once their namespaces are resolved. */
export function refuseDuplicates(manifests: Iterable<Manifest>): void {
  const refuseDuplicate = duplicateCheck();
  for (const { object, origin } of manifests) refuseDuplicate(refOf(object), origin);
}

/**
 * Reads the JSON object or array with which a passage begins. Null if it does not begin with one: JSON with a fault
 * may yet be YAML in flow style, and if not, the YAML parser says where the fault is without quoting it.
 */
function readJsonDocument(
  { text, line }: Passage,
  originAt: (line: number) => Origin,
): { document: Document; rest: Passage } | null {
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) return null;
  const outline = outlineOf(text, start);
  if (outline.kind === "open") return null;
  if (outline.kind === "refused")
    throw new ManifestError(outline.problem, originAt(line + countLines(text.slice(0, outline.at))));

  let value: Json;
  try {
    value = parseJson(text.slice(start, outline.end));
  } catch {
    return null;
  }

  let reached = 0;
  const lineAt = (offset: number): number => {
    line += countLines(text.slice(reached, offset));
    reached = offset;
    return line;
  };
  const document: Document = { value, line: lineAt(start), lines: new Map() };
  const items = (Array.isArray(value) ? value : listAt(value, "items")).filter(
    (item) => item && typeof item === "object",
  );
  outline.items.forEach((offset, index) => document.lines.set(items[index] ?? null, lineAt(offset)));
  return { document, rest: { text: text.slice(outline.end), line: lineAt(outline.end) } };
}
