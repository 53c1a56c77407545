import type { KubeObject } from "../../../../manifest/identity";
import { entriesAt, get, isObject, listAt, objectOf, textAt, type Json } from "../../../../manifest/json";
import { keyText, printJson } from "../../../../manifest/json-text";
import { ManifestError, parseManifests, readDocuments } from "../../../../manifest/parse";
import { FetchError } from "../../../../model/error";
import { envsubst, type Variables } from "./envsubst";

type Position = "value" | "item" | "key";

/** What Go's YAML library will not write without double quotes, and then without single ones. */
const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /^[ #,[\]{}&*!|>'"%@`]|^[-?:]( |$)|^(---|\.\.\.)|: |:$| #| $/;

/**
 * Flux writes an object out as YAML, fills that in, and reads it back. So a variable's value is read as YAML wherever
 * its text needed no quotes, whatever the file had: `"${PORT}"` becomes a number.
 */
export function substituted(object: KubeObject, variables: Variables): KubeObject {
  function fill(value: Json, position: Position): Json {
    if (typeof value === "string") return value.includes("$") ? fillText(value, position, variables) : value;
    if (Array.isArray(value)) return value.map((item) => fill(item, "item"));
    if (!isObject(value)) return value;
    return objectOf(Object.entries(value).map(([key, child]) => [keyText(fill(key, "key")), fill(child, "value")]));
  }
  try {
    const [manifest] = parseManifests(printJson(fill(object, "value")));
    return manifest?.object ?? object;
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    throw new FetchError("With its variables filled in, it is no longer a valid object.");
  }
}

function fillText(text: string, position: Position, variables: Variables): Json {
  const isDoubleQuoted = UNPRINTABLE.test(text) || (text.includes("\n") && / \n| $/.test(text));
  if (!isDoubleQuoted && text.includes("\n")) return envsubst(text, variables);
  const written = isDoubleQuoted ? printJson(text) : NOT_PLAIN.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
  const filled = envsubst(written, variables);
  if (filled === written) return text;
  const line = { value: `key: ${filled}`, item: `key:\n- ${filled}`, key: `key:\n  ${filled}: 0` }[position];
  const [document] = readDocuments(line);
  const read = get(document?.value, "key") ?? null;
  return position === "value"
    ? read
    : position === "item"
      ? (listAt(read)[0] ?? null)
      : (entriesAt(read)[0]?.[0] ?? "");
}

export function isExempt({ metadata }: KubeObject): boolean {
  return ["labels", "annotations"].some(
    (marks) => textAt(metadata, marks, "kustomize.toolkit.fluxcd.io/substitute") === "disabled",
  );
}
