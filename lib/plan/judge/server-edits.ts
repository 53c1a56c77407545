import { overlaps, printPath, type FieldPath } from "../../manifest/field-path";
import type { KubeObject } from "../../manifest/identity";
import { at, triggers, type Difference } from "../difference";
import { valueAt } from "../locate";
import { merge } from "../merge/merge";
import type { Shape } from "../shape";
import type { Answer } from "../types";

interface ServerEdit {
  path: FieldPath;
  /** A known default or an allocation, and so no surprise. */
  routine: boolean;
}

/** Where a dry run's result is not what was sent. */
export function serverEdits(sent: KubeObject, predicted: KubeObject, shape: Shape): ServerEdit[] {
  return merge({ desired: sent, observed: predicted, shape, whole: true })
    .differences.filter((difference) => difference.class !== "equivalent")
    .map((difference) => ({ path: difference.path, routine: !triggers(difference) }));
}

/** The surprising edits that a second, identical dry run made too. A path that a webhook invents is left out. */
export function repeatedEdits(
  edits: readonly ServerEdit[],
  sent: KubeObject,
  again: Answer | null,
  shape: Shape,
): FieldPath[] {
  const paths = edits.filter(({ routine }) => !routine).map(({ path }) => path);
  if (again?.kind !== "accepted" || !again.object) return paths;
  const repeated = new Set(serverEdits(sent, again.object, shape).map(({ path }) => printPath(path)));
  return paths.filter((path) => repeated.has(printPath(path)));
}

/** Lists each edit as a field that rides along, in place of any quiet field at its path. */
export function withRideAlongs(
  differences: readonly Difference[],
  paths: readonly FieldPath[],
  sides: { desired: KubeObject; observed: KubeObject | null; shape: Shape },
): Difference[] {
  const replaced = new Set(paths.map(printPath));
  const riders = paths.map((path): Difference => ({
    ...at(path),
    desired: valueAt(sides.desired, path, sides.shape),
    observed: valueAt(sides.observed ?? undefined, path, sides.shape),
    class: "ride-along",
    reason: "The API server, or its admission, changes it when this write is made.",
    written: false,
  }));
  return [...differences.filter(({ path, written }) => written || !replaced.has(printPath(path))), ...riders];
}

export function touchesWritten(path: FieldPath, differences: readonly Difference[]): boolean {
  return differences.some((difference) => difference.written && overlaps(difference.desiredPath, path));
}
