import type { KubeObject } from "../manifest/identity";
import { get } from "../manifest/json";
import type { PatchOperation } from "./plan";

/** Makes a patch fail with a 409 if anything in the object has changed since `observed` was read. */
export function guardByVersion(observed: KubeObject): PatchOperation[] {
  return [{ op: "replace", path: "/metadata/resourceVersion", value: get(observed.metadata, "resourceVersion") ?? "" }];
}

/**
 * Makes a patch fail, with a 422 that has no causes, if anything but status has changed. A generation vouches for
 * the rest of the object, so a kind that has none cannot be guarded this way.
 */
export function guardByMetadata({ metadata }: KubeObject): PatchOperation[] | null {
  if (metadata.generation === undefined) return null;
  return ["uid", "generation", "labels", "annotations", "finalizers", "ownerReferences"].map((key) => ({
    op: "test",
    path: `/metadata/${key}`,
    value: get(metadata, key) ?? null,
  }));
}
