import type { KubeObject } from "../manifest/identity";
import { textAt } from "../manifest/json";

export function versionOf(object: KubeObject | null): string | undefined {
  return textAt(object, "metadata", "resourceVersion");
}

/** Versions from etcd are numbers that only grow. An aggregated API's may be anything, and then this is null. */
export function isLater(version: string | undefined, than: string | undefined): boolean | null {
  return isNumber(version) && isNumber(than) ? BigInt(version) > BigInt(than) : null;
}

function isNumber(version: string | undefined): version is string {
  return version !== undefined && /^\d+$/.test(version);
}
