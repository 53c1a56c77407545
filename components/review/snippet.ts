import { locate, valueAt, type Slot } from "@/components/diff/locate";
import { parsePath, type FieldPath, type Step } from "@/lib/manifest/field-path";
import { groupOf } from "@/lib/manifest/identity";
import { get, isObject, objectOf, textAt, type Json, type JsonObject } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import { holdsMask } from "@/lib/manifest/secret";
import { printYaml } from "@/lib/manifest/yaml";
import type { Field, Plan } from "@/lib/plan/types";
import type { Exported } from "@/lib/report/export-command";

/** A strategic merge patch, as Kustomize and `kubectl patch` take it, that gives the manifest a field's live value. */
export function snippetOf({ observed, desired }: Pick<Plan, "observed" | "desired">, field: Field): Exported {
  const [apiVersion = "", kind = ""] = [textAt(observed, "apiVersion"), textAt(observed, "kind")];
  const path = parsePath(field.observedPath ?? field.path);
  const mergesItems = !groupOf(apiVersion).includes(".");
  // A list without keys is replaced whole, and so is any list of a custom resource. One item alone would drop the others.
  const whole = path.findIndex((step) => "index" in step || !("field" in step || mergesItems));
  const place = whole === -1 ? path : path.slice(0, whole);
  const isGone = whole === -1 && field.observed === undefined;
  const last = path.at(-1);
  if (isGone && last && "value" in last)
    return { kind: "refused", reason: "The cluster no longer has this item, so delete it from the manifest." };

  const root = isGone ? desired : observed;
  const leafOf = (live: Json): Json => (!isGone ? live : last && "key" in last ? { $patch: "delete" } : null);
  const { metadata, ...rest } = nested(root, place, locate(root, place), leafOf) as JsonObject;
  const name = textAt(observed, "metadata", "name") ?? "";
  const patch = { apiVersion, kind, metadata: { name, ...(isObject(metadata) && metadata) }, ...rest };
  if (holdsMask(printJson(patch)))
    return { kind: "refused", reason: "The value is masked, so there is no snippet. Read it from the cluster." };
  return { kind: "text", text: printYaml(patch) };
}

function nested(node: Json, [step, ...steps]: FieldPath, [slot, ...slots]: Slot[], leafOf: (live: Json) => Json): Json {
  if (!step) return leafOf(node);
  const child = (slot === undefined ? undefined : valueAt(node, slot)) ?? null;
  const inner = nested(child, steps, slots, leafOf);
  return "field" in step ? objectOf([[step.field, inner]]) : [withKey(step, child, inner)];
}

function withKey(step: Step, item: Json, inner: Json): Json {
  if (!("key" in step) || !isObject(inner)) return inner;
  return { ...objectOf(Object.keys(step.key).map((name) => [name, get(item, name)])), ...inner };
}
