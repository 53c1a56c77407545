import type { Confinement } from "../api/contract";
import { ApiError } from "../api/error";
import type { Cluster } from "../cluster/cluster";
import { describeRef, groupKindOf, type ObjectRef } from "../manifest/identity";
import type { Manifest } from "../manifest/parse";
import { listOf } from "../plan/wording";
import { objectHeads } from "../store/desired";
import type { StoredSource } from "../store/sources";
import type { Reader } from "../store/store";
import { placeOf } from "./placement";

/** Why a source may not hold this object, or null if it may. */
export function whyOutside({ namespaces, kinds }: Confinement = {}, ref: ObjectRef): string | null {
  if (kinds && !kinds.includes(groupKindOf(ref)))
    return `Its source is confined to the kinds ${listOf(kinds)}, and this is ${groupKindOf(ref)}.`;
  if (!namespaces || (ref.namespace !== null && namespaces.includes(ref.namespace))) return null;
  const where = ref.namespace === null ? "is cluster-scoped" : `is in ${ref.namespace}`;
  return `Its source is confined to the namespaces ${listOf(namespaces)}, and this ${where}.`;
}

/** For a caller whose role is limited to `namespaces`. Null is no limit. */
export async function checkReach(
  cluster: Cluster,
  reader: Reader,
  source: StoredSource,
  manifests: readonly Manifest[],
  namespaces: readonly string[] | null,
): Promise<void> {
  if (namespaces === null) return;
  const isWithin = ({ namespace }: ObjectRef): boolean => namespace !== null && namespaces.includes(namespace);
  const limit = `Your role for this source is limited to ${listOf([...namespaces])}`;
  if (!(await objectHeads(reader, source.name)).every(({ ref }) => isWithin(ref)))
    throw new ApiError("forbidden", `${limit}. It also holds other objects, and these manifests would replace them.`);

  for (const { object, origin } of manifests) {
    // A guess will not do: a cluster-scoped object could name one of these namespaces, and be moved out of it later.
    const resolution = await cluster.resolve(object);
    if (resolution.kind === "failed") throw new ApiError("unavailable", resolution.message);
    if (resolution.kind === "unserved") {
      const unknown = `The cluster does not serve ${object.kind} as ${object.apiVersion}, so its scope is not known`;
      throw new ApiError("forbidden", `${limit}. ${unknown}.`, { ...origin });
    }
    const ref = placeOf(object, source.namespace, resolution.namespaced);
    if (!isWithin(ref))
      throw new ApiError("forbidden", `${limit}, and ${describeRef(ref)} is outside that.`, { ...origin });
  }
}
