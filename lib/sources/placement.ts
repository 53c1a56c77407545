import type { Cluster } from "../cluster/cluster";
import { groupKindOf, groupOf, identityOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { get, listAt, omit, textAt } from "../manifest/json";

/** The kind that a CustomResourceDefinition provides. */
export interface Definition {
  name: string;
  groupKind: string;
  namespaced: boolean;
  served: Pick<ObjectRef, "apiVersion" | "kind">[];
}

export const CRD = "CustomResourceDefinition.apiextensions.k8s.io";

/** Where a manifest goes. A namespaced object is left without a namespace if neither it nor its source names one. */
export function placeOf(manifest: KubeObject, fallback: string | undefined, namespaced: boolean): ObjectRef {
  const ref = refOf(manifest);
  return { ...ref, namespace: namespaced ? (ref.namespace ?? (fallback || null)) : null };
}

export function placedAt(manifest: KubeObject, { namespace, name }: ObjectRef): KubeObject {
  const metadata = omit(manifest.metadata, ["namespace"]);
  metadata.name = name;
  if (namespace !== null) metadata.namespace = namespace;
  return { ...manifest, metadata } as KubeObject;
}

/** The apiVersion, of those offered, that addresses the same object as `ref`. */
export function sameGroupVersion(
  ref: Pick<ObjectRef, "apiVersion">,
  alternatives: readonly string[],
): string | undefined {
  return alternatives.find((apiVersion) => groupOf(apiVersion) === groupOf(ref.apiVersion));
}

/**
 * Gives the function that places each of a source's manifests. Scope comes from discovery, else from a CRD among them.
 * Failing both, an object stays where it is held, so that an outage moves nothing; the engine corrects a wrong guess.
 */
export async function placer(
  cluster: Cluster,
  manifests: readonly KubeObject[],
  fallback: string | undefined,
  held: readonly ObjectRef[],
): Promise<(manifest: KubeObject) => ObjectRef> {
  const scopes = new Map<string, boolean>();
  for (const definition of manifests.map(definitionIn))
    if (definition) scopes.set(definition.groupKind, definition.namespaced);

  const kinds = new Map(manifests.map((manifest) => [`${manifest.apiVersion} ${manifest.kind}`, manifest]));
  await Promise.all(
    [...kinds.values()].map(async ({ apiVersion, kind }) => {
      let resolution = await cluster.resolve({ apiVersion, kind });
      const other = resolution.kind === "unserved" && sameGroupVersion({ apiVersion }, resolution.alternatives);
      if (other) resolution = await cluster.resolve({ apiVersion: other, kind });
      if (resolution.kind === "served") scopes.set(groupKindOf({ apiVersion, kind }), resolution.namespaced);
    }),
  );

  const identities = new Set(held.map(identityOf));
  return (manifest) => {
    const namespaced =
      scopes.get(groupKindOf(manifest)) ?? !identities.has(identityOf(placeOf(manifest, fallback, false)));
    return placeOf(manifest, fallback, namespaced);
  };
}

export function definitionIn(object: KubeObject): Definition | null {
  if (groupKindOf(object) !== CRD) return null;
  const group = textAt(object, "spec", "group");
  const kind = textAt(object, "spec", "names", "kind");
  if (!group || !kind) return null;
  return {
    name: object.metadata.name,
    groupKind: `${kind}.${group}`,
    namespaced: textAt(object, "spec", "scope") !== "Cluster",
    served: listAt(object, "spec", "versions")
      .filter((version) => get(version, "served") === true)
      .map((version) => ({ apiVersion: `${group}/${textAt(version, "name") ?? ""}`, kind })),
  };
}
