import { locate, valueAt, type Slot } from "@/components/diff/locate";
import { parsePath, type FieldPath } from "@/lib/manifest/field-path";
import { get, isObject, objectOf, type Json, type JsonObject } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import { MASKED, mayBeSecret } from "@/lib/manifest/secret";
import { printYaml } from "@/lib/manifest/yaml";
import type { Field } from "@/lib/plan/types";
import type { Exported } from "@/lib/report/export-command";

/** A field's observed value as YAML, nested under its path, to merge into the manifest. */
export function snippetOf(observed: JsonObject, field: Field): Exported {
  if (field.observed === undefined) {
    return { kind: "refused", reason: "The cluster no longer has this field, so delete it from the manifest." };
  }
  const path = parsePath(field.observedPath ?? field.path);
  const snippet = nested(observed, path, locate(observed, path));
  if (mayBeSecret(observed) && printJson(snippet).includes(MASKED)) {
    return { kind: "refused", reason: "The value is masked, so there is no snippet. Read it from the cluster." };
  }
  return { kind: "text", text: printYaml(snippet) };
}

function nested(node: Json, [step, ...steps]: FieldPath, [slot, ...slots]: Slot[]): Json {
  // A list without keys is replaced whole wherever it is merged, so one item alone would drop the others.
  if (!step || slot === undefined || "index" in step) return node;
  const child = valueAt(node, slot) ?? null;
  const inner = nested(child, steps, slots);
  if ("field" in step) return objectOf([[step.field, inner]]);
  if (!("key" in step) || !isObject(inner)) return [inner];
  return [{ ...objectOf(Object.keys(step.key).map((name) => [name, get(child, name)])), ...inner }];
}
