import type { KubeObject } from "../../manifest/identity";
import { get } from "../../manifest/json";
import { contentOf } from "../bookkeeping";
import type { Difference } from "../difference";
import { fieldsPath, isWithin } from "../field-path";
import { withValue } from "../locate";
import type { MergeInput, MergeResult } from "../merge/merge";
import type { Shape } from "../shape";

const OWNERS = fieldsPath("metadata", "ownerReferences");

/** The object that a recreate makes: desired, with the old one's tracking metadata, owners and replica count. */
export function replacementOf({ desired, shape }: MergeInput, { candidate, differences }: MergeResult): KubeObject {
  const owned = withValue(desired, OWNERS, get(candidate.metadata, "ownerReferences"), shape);
  return differences
    .filter(({ onRecreate }) => onRecreate === "carried")
    .reduce((object, { path, observed }) => withValue(object, path, observed, shape), owned);
}

/** The old object, in a form in which it can be created again. */
export function restorableOf({ observed, shape }: MergeInput, { differences }: MergeResult): KubeObject {
  const generated = differences.filter(({ onRecreate }) => onRecreate === "generated");
  return without(contentOf(observed), generated, shape);
}

/** What the old object has, that its replacement will not. */
export function lossesOf(differences: readonly Difference[]): Difference[] {
  return differences.filter(
    (difference) =>
      ["foreign", "allocated", "ignored"].includes(difference.class) &&
      difference.observed !== undefined &&
      difference.onRecreate === undefined &&
      !isWithin(difference.path, OWNERS),
  );
}

export function without(object: KubeObject, differences: readonly Difference[], shape: Shape): KubeObject {
  // From the end, so that taking out a list item does not move the next.
  return differences.reduceRight((rest, { observedPath }) => withValue(rest, observedPath, undefined, shape), object);
}
