import type { Applied } from "./evidence";
import type { KubeObject, ObjectRef } from "./identity";
import { get, isObject, objectOf, omit, textAt, type Json, type JsonObject } from "./json";

/**
 * A rendered manifest keeps under this key what the renderer learnt of its values, so that it is stored, hashed and
 * remembered along with them. It is never sent or shown, and no input may have it.
 */
export const PROVENANCE = "driftgate.io/provenance";

/** The way to a value. A list's item goes by its `name` where that tells it from the rest, and otherwise by position. */
export type Place = (string | number | { name: string })[];

/** A value that is not the chart's to choose again: it drew it at random, or copied it from the live object. */
export type Drawn = {
  at: Place;
  /** The text, as fixed and drawn parts in turn, starting and ending with a fixed one. Absent if all of it is drawn. */
  parts?: string[];
  /** `parts` are those of the text that the value's base64 stands for. */
  encoded?: true;
  /** A hash of what the value was drawn for, such as a certificate's names. It is drawn again when that changes. */
  basis?: string;
  /** The live value that was drawn for another basis, and so does not stand. */
  replaces?: Json;
};

export type Provenance = {
  drawn?: Drawn[];
  /** Values that come from a Secret. */
  secret?: Place[];
  /** Some part of it was made from another live object, such as a ConfigMap that its chart looked up. */
  borrows?: true;
  /** That part may be its name or namespace. */
  borrowsName?: true;
  /** SOPS encrypted some of its chart's values, so the chart may make objects that the rendering lacks. */
  sealedValues?: true;
  /** Why the manifest may not be what its chart would make of it. */
  unknown?: string;
  /** The Kustomization, HelmRelease, Application or ApplicationSet whose controller writes it. */
  from?: { [Key in keyof ObjectRef]: ObjectRef[Key] };
  /** Why not all that this object deploys could be rendered. */
  unrendered?: string;
  /** Set if it was read from the cluster, where a deployer has already applied it. */
  applied?: Applied;
};

export function provenanceOf(manifest: JsonObject | null | undefined): Provenance {
  return (manifest?.[PROVENANCE] as Provenance | undefined) ?? {};
}

export function withProvenance(manifest: KubeObject, provenance: Provenance): KubeObject {
  const { drawn, secret, borrows, borrowsName, sealedValues, unknown, from, unrendered, applied } = provenance;
  const known = objectOf([
    ["drawn", drawn?.length ? drawn : undefined],
    ["secret", secret?.length ? secret : undefined],
    ["borrows", borrows],
    ["borrowsName", borrowsName],
    ["sealedValues", sealedValues],
    ["unknown", unknown],
    ["from", from],
    ["unrendered", unrendered],
    ["applied", applied],
  ]);
  const plain = withoutProvenance(manifest);
  return Object.keys(known).length > 0 ? { ...plain, [PROVENANCE]: known } : plain;
}

/** Keeps what is already known of it. */
export function noting(manifest: KubeObject, more: Provenance): KubeObject {
  return withProvenance(manifest, { ...provenanceOf(manifest), ...more });
}

export function withoutProvenance(manifest: KubeObject): KubeObject {
  return PROVENANCE in manifest ? (omit(manifest, [PROVENANCE]) as KubeObject) : manifest;
}

/** Whether a value at this place is part of the object's name or namespace. */
export function isInName([top, key]: Place): boolean {
  return top === "metadata" && (key === "name" || key === "generateName" || key === "namespace");
}

export function valueIn(root: Json | undefined, place: Place): Json | undefined {
  return place.reduce<Json | undefined>((value, step) => {
    if (typeof step === "string") return get(value, step);
    return Array.isArray(value) ? value[indexIn(value, step)] : undefined;
  }, root);
}

/** A copy with another value at a place that `root` has. */
export function replacedIn<Root extends Json>(root: Root, [step, ...rest]: Place, value: Json): Root {
  if (step === undefined) return value as Root;
  const below = (child: Json): Json => replacedIn(child, rest, value);
  if (typeof step === "string" && isObject(root))
    return objectOf(Object.entries(root).map(([key, child]) => [key, key === step ? below(child) : child])) as Root;
  if (typeof step === "string" || !Array.isArray(root)) return root;
  const index = indexIn(root, step);
  return root.map((item, at) => (at === index ? below(item) : item)) as Root;
}

function indexIn(list: Json[], step: number | { name: string }): number {
  return typeof step === "number" ? step : list.findIndex((item) => textAt(item, "name") === step.name);
}
