import type { KubeObject } from "./identity";
import { entriesAt, get, isObject, listAt, objectOf, omit, textAt, type Json, type JsonObject } from "./json";
import { canonicalJson } from "./json-text";
import { PROVENANCE } from "./provenance";

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

export const BOOKKEEPING_ANNOTATIONS: readonly string[] = [
  LAST_APPLIED,
  "deployment.kubernetes.io/revision",
  "deprecated.daemonset.template.generation",
];

const SERVER_METADATA = [
  ...["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"],
  ...["deletionTimestamp", "deletionGracePeriodSeconds"],
];

function without(object: KubeObject, metadataKeys: readonly string[]): KubeObject {
  const rest = omit(object, ["status", PROVENANCE]);
  rest.metadata = omit(object.metadata, metadataKeys);
  return rest as KubeObject;
}

/** The part of an object that a client writes. */
export function contentOf(object: KubeObject): KubeObject {
  return without(object, SERVER_METADATA);
}

/** An object as a plan shows it: without the parts that change when nothing has. */
export function shownPartOf(object: KubeObject): KubeObject {
  return without(object, ["resourceVersion", "managedFields"]);
}

export function withoutBookkeepingAnnotations(object: KubeObject): KubeObject {
  const all = entriesAt(object.metadata, "annotations");
  const own = all.filter(([key]) => !BOOKKEEPING_ANNOTATIONS.includes(key));
  if (own.length === all.length) return object;
  const annotations = own.length > 0 ? { annotations: objectOf(own) } : undefined;
  return { ...object, metadata: { ...omit(object.metadata, ["annotations"]), ...annotations } } as KubeObject;
}

/** All that a plan depends on. Two versions of an object with equal substance have the same plan. */
export function substanceOf(observed: KubeObject): JsonObject {
  const object = without(observed, ["resourceVersion", "generation", "managedFields"]);
  const owners = listAt(observed.metadata, "managedFields").flatMap(ownershipOf).sort();
  return objectOf([
    ["object", withoutBookkeepingAnnotations(object)],
    ["lastApplied", get(object.metadata, "annotations", LAST_APPLIED)],
    ["owners", owners],
  ]);
}

function ownershipOf(entry: Json): string[] {
  if (!isObject(entry) || textAt(entry, "subresource") === "status") return [];
  const fields = entriesAt(entry, "fieldsV1").filter(([key]) => key !== "f:status");
  return fields.length > 0 ? [canonicalJson({ ...omit(entry, ["time"]), fieldsV1: objectOf(fields) })] : [];
}
