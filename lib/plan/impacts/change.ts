import { fieldsPath, overlaps, printPath } from "../../manifest/field-path";
import type { KubeObject } from "../../manifest/identity";
import type { Difference } from "../difference";

/** A write, as impacts see it. */
export interface Change {
  verdict: "create" | "update" | "recreate";
  /** `Kind.group`. */
  kind: string;
  before: KubeObject | null;
  after: KubeObject;
  differences: readonly Difference[];
}

/** The paths of the written fields at, under or above the given field. */
export function writtenAround({ differences }: Change, ...names: string[]): string[] {
  const place = fieldsPath(...names);
  return differences.filter(({ written, path }) => written && overlaps(path, place)).map(({ path }) => printPath(path));
}
