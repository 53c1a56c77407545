import { groupKindOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { get, listAt, textAt } from "../manifest/json";

/** The kind that a CustomResourceDefinition provides. */
export interface Definition {
  name: string;
  groupKind: string;
  namespaced: boolean;
  served: Pick<ObjectRef, "apiVersion" | "kind">[];
}

export const CRD = "CustomResourceDefinition.apiextensions.k8s.io";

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
