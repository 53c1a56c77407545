import type { KubeObject } from "../manifest/identity";
import { get } from "../manifest/json";
import { keysOfPointer, pointerOf } from "./patch";
import type { PatchOperation } from "./plan";

/** Makes a patch fail with a 409 if anything in the object has changed since `observed` was read. */
export function guardByVersion(observed: KubeObject): PatchOperation[] {
  return [{ op: "replace", path: "/metadata/resourceVersion", value: get(observed.metadata, "resourceVersion") ?? "" }];
}

const METADATA = ["uid", "labels", "annotations", "finalizers", "ownerReferences", "deletionTimestamp"];
const NOT_CONTENT = ["apiVersion", "kind", "metadata", "status"];

/**
 * Makes `patch` fail, with a 422 that has no causes, if anything but status has changed since `latest` was read.
 * `earlier` is the same object before a change of status. A generation that held still between the two vouches for the
 * content. A Service has none, and that of a kind with no status subresource moves, so their content is tested whole.
 */
export function guardBesideStatus(
  latest: KubeObject,
  earlier: KubeObject,
  patch: readonly PatchOperation[],
): PatchOperation[] {
  const { generation } = latest.metadata;
  const isVouchedFor = generation !== undefined && generation === earlier.metadata.generation;
  if (!isVouchedFor && get(latest, "status") === undefined) return guardByVersion(latest);

  const sections = new Set([...Object.keys(latest), ...patch.flatMap(({ path }) => keysOfPointer(path).slice(0, 1))]);
  const content = [...sections].filter((key) => !NOT_CONTENT.includes(key)).map((key) => [key]);
  const paths = [
    ...METADATA.map((key) => ["metadata", key]),
    ...(isVouchedFor ? [["metadata", "generation"]] : content),
  ];
  return paths.map((keys) => ({ op: "test", path: pointerOf(keys), value: get(latest, ...keys) ?? null }));
}
