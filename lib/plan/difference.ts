import type { KeptValue } from "../kinds/kept";
import { fieldsPath, overlaps, printPath, type FieldPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import type { Json } from "../manifest/json";
import type { Writer } from "./ownership";
import { TRIGGERING_CLASSES, type FieldClass } from "./types";

/** A field of a plan, before it is masked and printed. */
export interface Difference {
  /** Indexes count in desired, or in observed if desired lacks the field. */
  path: FieldPath;
  observedPath: FieldPath;
  desiredPath: FieldPath;
  desired: Json | undefined;
  observed: Json | undefined;
  class: FieldClass;
  reason: string;
  /** Whether the candidate takes desired's side. */
  written: boolean;
  writer?: Writer;
  /** Where a new item goes in a list whose order matters. */
  position?: number;
  /** The live value is what the manifest last in sync said, so the manifest has moved and nothing else has. */
  moved?: boolean;
  /** Writing it undoes something that was done in the cluster, where the manifest has not moved. */
  reverts?: boolean;
  /** The manifest changed it, and a rule says that this is no reason to write. */
  hidden?: boolean;
  /** A keep rule lets the live value stand. */
  isKept?: boolean;
  /** Writing it ends a live value that a keep rule let stand. */
  replacesKept?: boolean;
  /** It goes because the manifest chose another member of its union. */
  unselected?: boolean;
  /** The schema forbids any change here. */
  frozen?: boolean;
  /** How deep the rule or table row lies that classed it. The field is not folded into a parent above that. */
  decidedAt?: number;
  onRecreate?: KeptValue["onRecreate"];
}

/** A write, as impacts see it. */
export interface Change {
  verdict: "create" | "update" | "recreate";
  /** `Kind.group`. */
  kind: string;
  before: KubeObject | null;
  after: KubeObject;
  differences: readonly Difference[];
}

export function triggers(difference: Pick<Difference, "class">): boolean {
  return (TRIGGERING_CLASSES as readonly FieldClass[]).includes(difference.class);
}

export function isImmutable(difference: Difference): boolean {
  return difference.class === "immutable";
}

/** The paths of a difference that lies at the same place on both sides. */
export function at(path: FieldPath): Pick<Difference, "path" | "observedPath" | "desiredPath"> {
  return { path, observedPath: path, desiredPath: path };
}

/** The paths of the written fields at, under or above the given field. */
export function writtenAround({ differences }: Change, ...names: string[]): string[] {
  const place = fieldsPath(...names);
  return differences.filter(({ written, path }) => written && overlaps(path, place)).map(({ path }) => printPath(path));
}
