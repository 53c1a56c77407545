import type { Cluster } from "../cluster/cluster";
import { describeRef, groupKindOf, identityOf, type ObjectRef } from "../manifest/identity";
import type { Manifest } from "../manifest/parse";
import { ApiError } from "../model/error";
import type { Reach } from "../model/may";
import type { Confinement } from "../model/records";
import { objectHeads } from "../store/desired";
import type { StoredSource } from "../store/sources";
import type { Reader } from "../store/store";
import { listOf } from "../text/wording";
import { placeOf } from "./placement";

/** Why a source may not hold this object, or null if it may. */
export function whyOutside({ namespaces, kinds }: Confinement = {}, ref: ObjectRef): string | null {
  if (kinds && !kinds.includes(groupKindOf(ref)))
    return `Its source is confined to the kinds ${listOf(kinds)}, and this is ${groupKindOf(ref)}.`;
  if (!namespaces || (ref.namespace !== null && namespaces.includes(ref.namespace))) return null;
  const where = ref.namespace === null ? "is cluster-scoped" : `is in ${ref.namespace}`;
  // They are not listed, since whoever may view this object may not know of the others.
  return `Its source is confined to other namespaces, and this ${where}.`;
}

/** Refuses manifests that name an object which the caller may not name, before any object is read. */
export async function checkReach(
  cluster: Cluster,
  reader: Reader,
  source: StoredSource,
  manifests: readonly Manifest[],
  reach: Reach,
): Promise<void> {
  if (isUnlimited(source, reach)) return;
  const held = (await objectHeads(reader, source.name)).map(({ ref }) => ref);
  if (!held.every((ref) => isIn(reach.namespaces, ref))) {
    const others = "It also holds other objects, and these manifests would replace them";
    throw new ApiError("forbidden", `${describeLimit(reach.namespaces ?? [])}. ${others}.`);
  }

  const limitOn = limitsOf(source, held, reach);
  const isHeld = among(held);
  for (const { object, origin } of manifests) {
    if (isHeld(placeOf(object, source.namespace, true))) continue;
    const resolution = await cluster.resolve(object);
    if (resolution.kind === "failed") throw new ApiError("unavailable", resolution.message);
    // A guess will not do: a cluster-scoped object could name an allowed namespace, and be moved out of it later.
    for (const namespaced of resolution.kind === "served" ? [resolution.namespaced] : [true, false]) {
      const ref = placeOf(object, source.namespace, namespaced);
      const limit = limitOn(ref);
      if (limit === null) continue;
      const fault =
        resolution.kind === "served"
          ? `${describeRef(ref)} is outside that`
          : `The cluster does not serve ${object.kind} as ${object.apiVersion}, so its scope is not known`;
      throw new ApiError("forbidden", `${limit}. ${fault}.`, { ...origin });
    }
  }
}

/** Whether the caller could have named each of these objects themselves. */
export async function reachesAll(
  reader: Reader,
  source: StoredSource,
  refs: readonly ObjectRef[],
  reach: Reach,
): Promise<boolean> {
  return refs.every(await reachTest(reader, source, reach));
}

export async function reachTest(
  reader: Reader,
  source: StoredSource,
  reach: Reach,
): Promise<(ref: ObjectRef) => boolean> {
  if (isUnlimited(source, reach)) return () => true;
  const held = (await objectHeads(reader, source.name)).map(({ ref }) => ref);
  const limitOn = limitsOf(source, held, reach);
  return (ref) => limitOn(ref) === null;
}

function isUnlimited({ confine }: StoredSource, { namespaces, apartFromSource }: Reach): boolean {
  return namespaces === null && (confine !== undefined || apartFromSource === null);
}

/**
 * Gives the function that says which limit keeps the caller from an object, or null if none does. A role for a source
 * says nothing of what the source may hold. Until `confine` does, that is its namespace and what others have put in it.
 */
function limitsOf(source: StoredSource, held: readonly ObjectRef[], reach: Reach): (ref: ObjectRef) => string | null {
  const isHeld = among(held);
  const home = source.namespace ? [source.namespace] : [];
  return (ref) => {
    if (!isIn(reach.namespaces, ref)) return describeLimit(reach.namespaces ?? []);
    if (source.confine || isIn(reach.apartFromSource, ref) || isIn(home, ref) || isHeld(ref)) return null;
    return "Until an admin sets this source's `confine`, your role reaches only its `namespace` and what it already holds";
  };
}

function describeLimit(namespaces: string[]): string {
  return `Your role for this source is limited to ${listOf(namespaces)}`;
}

function isIn(namespaces: readonly string[] | null, { namespace }: ObjectRef): boolean {
  return namespaces === null || (namespace !== null && namespaces.includes(namespace));
}

function among(refs: readonly ObjectRef[]): (ref: ObjectRef) => boolean {
  const identities = new Set(refs.map(identityOf));
  return (ref) => identities.has(identityOf(ref));
}
