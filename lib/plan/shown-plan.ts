import { shownPartOf } from "../manifest/bookkeeping";
import { printPath, type FieldPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { get, isObject, textAt, type Json, type JsonObject } from "../manifest/json";
import { keysOfPointer, pointerOf, type PatchOperation } from "../manifest/patch";
import { provenanceOf } from "../manifest/provenance";
import { maskFor, scrub, type Mask } from "../manifest/secret";
import { shorten } from "../text/wording";
import { clean } from "./clean";
import { triggers, type Difference } from "./difference";
import { valueAt } from "./locate";
import { ANY_KIND, type Shape } from "./shape";
import type { Field, Plan, Problem } from "./types";

const MAX_MESSAGE_LENGTH = 1000;

/** A plan that still holds Secret values. */
type RawPlan = Omit<Plan, "fields" | "desired" | "observed" | "predicted"> & {
  differences: readonly Difference[];
  desired: KubeObject | null;
  observed: KubeObject | null;
  predicted: KubeObject | null;
  shape: Shape;
  /** The manifests as their source holds them, or last did, which say what a chart took from a Secret. */
  manifests?: readonly (KubeObject | null)[];
};

interface Sides {
  desired: KubeObject | null;
  observed: KubeObject | null;
  problems: Problem[];
  /** Other manifests that its source has held for it. */
  manifests?: readonly (KubeObject | null)[];
}

/** The one way out of the planner: every value and message in a plan is masked here. */
export function shownPlan(raw: RawPlan): Plan {
  const { verdict, verified, impacts, desired, observed, predicted, manifests = [] } = raw;
  const versions = [desired, observed, predicted, ...manifests];
  const isBorrowing = manifests.some((manifest) => provenanceOf(manifest).secret);
  const hidden = (text: string): string => scrub(text, versions);
  const mask = maskFor(versions);
  const shown = (object: KubeObject | null, compared: KubeObject | null): JsonObject | null =>
    object && (mask([], shownPartOf(object), compared ? { with: compared } : undefined) as JsonObject);
  const fields = raw.differences
    .map((difference) => fieldOf(difference, raw, mask))
    .map((field) => (isBorrowing ? { ...field, reason: hidden(field.reason) } : field));
  return {
    verdict,
    verified,
    fields: [...fields.filter((field) => field.triggers), ...fields.filter((field) => !field.triggers)],
    impacts: isBorrowing
      ? impacts.map(({ kind, message, paths }) => ({ kind, message: hidden(message), paths: paths.map(hidden) }))
      : impacts,
    problems: raw.problems.map((problem): Problem => ({
      ...problem,
      ...(isBorrowing && problem.path !== undefined && { path: hidden(problem.path) }),
      message: shorten(hidden(problem.message), MAX_MESSAGE_LENGTH),
    })),
    patch: raw.patch.map((operation) => maskedOperation(operation, observed, mask)),
    desired: shown(desired, observed),
    observed: shown(observed, null),
    predicted: shown(predicted, observed),
    ...passwordsIn([desired, observed, predicted], raw.shape),
  };
}

function fieldOf(difference: Difference, raw: RawPlan, mask: Mask): Field {
  const { desired, observed, writer } = difference;
  const keys = keysOf(difference.path);
  const compared = raw.observed ? { with: observed } : undefined;
  const predicted = predictedAt(difference, raw);
  const path = printPath(withMaskedKeys(difference.path, mask));
  const field: Field = { path, class: difference.class, triggers: triggers(difference), reason: difference.reason };
  const observedPath =
    difference.observedPath === difference.path ? path : printPath(withMaskedKeys(difference.observedPath, mask));
  if (observedPath !== path && observed !== undefined) field.observedPath = observedPath;
  if (observed !== undefined) field.observed = mask(keys, observed);
  if (desired !== undefined) field.desired = mask(keys, desired, compared);
  if (predicted !== undefined) field.predicted = mask(keys, predicted, compared);
  if (writer) field.manager = writer.manager;
  if (writer?.time !== undefined) field.changedAt = writer.time;
  if (difference.reverts) field.reverts = true;
  return field;
}

/** A chart may name a list's item for a Secret's value. */
function withMaskedKeys(path: FieldPath, mask: Mask): FieldPath {
  const shown = (text: string): string => textAt(mask(["metadata", "name"], text)) ?? text;
  return path.map((step) => {
    if ("value" in step) return { value: shown(step.value) };
    if (!("key" in step)) return step;
    return { key: Object.fromEntries(Object.entries(step.key).map(([name, text]) => [name, shown(text)])) };
  });
}

function predictedAt({ desiredPath, desired, observed, written }: Difference, raw: RawPlan): Json | undefined {
  if (!raw.predicted) return undefined;
  // An item that only the live list has cannot be found again by its index.
  const isLiveItem =
    desired === undefined && observed !== undefined && desiredPath.slice(-1).some((step) => "index" in step);
  if (isLiveItem) return written || raw.verdict !== "update" ? undefined : observed;
  return valueAt(raw.predicted, desiredPath, raw.shape);
}

function keysOf(path: FieldPath): string[] {
  return path.map((step) => ("field" in step ? step.field : printPath([step])));
}

function maskedOperation(operation: PatchOperation, observed: KubeObject | null, mask: Mask): PatchOperation {
  if (operation.op === "remove") return operation;
  const keys = keysOfPointer(operation.path);
  return { ...operation, value: mask(keys, operation.value, { with: get(observed, ...keys) }) };
}

/** The masked plan of an object that is not compared at all. */
export function barePlan(verdict: "delete" | "invalid" | "unknown" | "orphaned" | "skipped", sides: Sides): Plan {
  return shownPlan({
    ...sides,
    verdict,
    verified: verdict !== "unknown",
    desired: sides.desired && clean(sides.desired, ANY_KIND, []).object,
    manifests: [sides.desired, ...(sides.manifests ?? [])],
    predicted: null,
    shape: ANY_KIND,
    differences: [],
    impacts: [],
    patch: [],
  });
}

/** Where these versions of an object have a value whose schema says `format: password`. No built-in kind has any. */
export function passwordsIn(versions: readonly (Json | null)[], shape: Shape): { passwords?: string[] } {
  if (shape.type !== null) return {};
  const found = new Set<string>();
  const keys: string[] = [];
  function visit(value: Json, here: Shape): void {
    if (here.isPassword) found.add(pointerOf(keys));
    else if (Array.isArray(value)) for (const item of value) visit(item, here.item());
    else if (isObject(value) && here.form !== "open") {
      for (const [key, child] of Object.entries(value)) {
        keys.push(key);
        visit(child, here.field(key));
        keys.pop();
      }
    }
  }
  for (const version of versions) visit(version, shape);
  return found.size > 0 ? { passwords: [...found] } : {};
}
