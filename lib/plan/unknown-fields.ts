import type { KubeObject } from "../manifest/identity";
import { isObject, put, type Json, type JsonObject } from "../manifest/json";
import type { Shape } from "./shape";

/** The manifest as the API server takes it from a deployer that does not ask for strict validation, as Helm 3 does not. */
export function withoutUnknownFields(manifest: KubeObject, shape: Shape): KubeObject {
  return hasUnknownField(manifest, shape) ? (pruned(manifest, shape) as KubeObject) : manifest;
}

function hasUnknownField(value: Json | undefined, shape: Shape): boolean {
  if (shape.form === "open") return false;
  if (Array.isArray(value)) return value.some((item) => hasUnknownField(item, shape.item()));
  if (!isObject(value)) return false;
  for (const name in value) if (isUnknown(name, shape) || hasUnknownField(value[name], shape.field(name))) return true;
  return false;
}

function pruned(value: Json, shape: Shape): Json {
  if (Array.isArray(value)) return value.map((item) => pruned(item, shape.item()));
  if (!isObject(value)) return value;
  const known: JsonObject = {};
  for (const [name, child] of Object.entries(value))
    if (!isUnknown(name, shape)) put(known, name, pruned(child, shape.field(name)));
  return known;
}

function isUnknown(name: string, shape: Shape): boolean {
  return shape.form === "struct" && !shape.takesAnyField && !shape.declares(name);
}
