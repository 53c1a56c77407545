import { MUTABLE_PARTS, NEVER_RECREATED } from "../../kinds/recreation";
import { contentOf } from "../../manifest/bookkeeping";
import { fieldsPath, isWithin, printPath, type FieldPath } from "../../manifest/field-path";
import { groupKindOf, refOf, type KubeObject } from "../../manifest/identity";
import { equal, get, listAt } from "../../manifest/json";
import { covers } from "../../rules/scope";
import { isImmutable, triggers, type Difference } from "../difference";
import { valueAt, withValue } from "../locate";
import type { MergeInput, MergeResult } from "../merge/merge";
import type { Shape } from "../shape";
import type { Answer, Asking, Doubt, Problem, Refusal } from "../types";
import { namesField, problemsOf, refusedFields, warningsOf, type Judgement } from "./judgement";
import { probe, takenAddresses } from "./probe";

/** How the server names the place of a rule that a CRD has at its root. */
const WHOLE_OBJECT = "<nil>";
const OWNERS = fieldsPath("metadata", "ownerReferences");

/**
 * A recreate destroys something, so it is proposed only on evidence that the change is sound and merely cannot be
 * made in place. `refusal` is the answer to the patch, or null where the merge itself found an immutable field.
 */
export function* judgeRecreate(
  input: MergeInput,
  merging: MergeResult,
  refusal: Refusal | null,
  isForced: boolean,
): Asking<Judgement> {
  const { desired, observed, shape } = input;
  const local = { ...merging, differences: merging.differences.map((field) => carryingKept(field, input)) };
  const refused = refusal ? problemsOf(refusal, local.differences) : [];
  const invalid = (...problems: Problem[]): Judgement => ({
    verdict: "invalid",
    differences: local.differences,
    problems,
  });

  const culprits = refusal ? culpritsOf(input, local, refusal) : local.differences.filter(isImmutable);
  const [first] = culprits;
  if (!first) return invalid(...refused);
  const where = printPath(first.path);
  const takesAlong = NEVER_RECREATED[groupKindOf(desired)];
  if (takesAlong) {
    const message = `${where} cannot change in place, and a ${desired.kind} is never recreated: that would delete ${takesAlong}.`;
    return invalid(...refused, { severity: "error", message, path: where });
  }

  const replacement = replacementOf(input, local);
  const created = yield* probe(replacement, observed, shape);
  const quota = created.kind === "refused" ? quotaDoubt(created) : null;
  if (created.kind === "refused" && !quota) return invalid(...problemsOf(created, local.differences));

  if (refusal) {
    if (shape.type === null && !isForced && !culprits.some(({ frozen }) => frozen)) {
      const message = `If recreating the object is safe, an immutable rule on ${where} would allow that.`;
      return invalid(...refused, { severity: "warning", message, path: where });
    }
    const allocated = local.differences.filter((difference) => difference.class === "allocated");
    const merged = yield* probe(without(local.candidate, allocated, shape), observed, shape);
    const refusedAfresh = merged.kind === "refused" ? refusedFields(merged) : [];
    if (refusedFields(refusal).every((field) => refusedAfresh.includes(field))) return invalid(...refused);
    // Without both probes, nothing shows that the refusal is about changing the value and not about the value.
    const unproven = [created, merged].find((answer) => answer.kind === "unavailable");
    if (unproven) {
      const message = `A recreate might help, but could not be checked: ${unproven.doubt.message}`;
      return invalid(...refused, { severity: "warning", message });
    }
  }

  const deleted = yield { verb: "delete", ref: refOf(observed) };
  if (deleted.kind === "refused") {
    const message = `${where} cannot change in place, and the object may not be deleted: ${deleted.message}`;
    return invalid({ severity: "error", message, path: where });
  }
  const taken = yield* takenAddresses(replacement, shape);
  if (taken.length > 0) return invalid(...taken);

  const predicted = created.kind === "accepted" ? created.object : null;
  const differences = local.differences.map((field): Difference => {
    if (refusal && culprits.includes(field)) return asImmutable(field);
    // What admission gives the new object too, such as a claim's finalizer, is not lost.
    const returns = predicted && !field.written && equal(valueAt(predicted, field.path, shape), field.observed);
    return returns ? { ...field, onRecreate: "carried" } : field;
  });
  return {
    verdict: "recreate",
    write: { verb: "recreate", object: replacement, previous: restorableOf(input, local) },
    candidate: replacement,
    differences,
    problems: warningsOf(created.kind === "accepted" ? created.warnings : []),
    predicted,
    sideEffects: lossesOf(differences).map(({ path }) => path),
    doubt: doubtOf(created) ?? doubtOf(deleted) ?? quota,
  };
}

/** The changes that the server's refusal names. */
function culpritsOf({ desired }: MergeInput, { differences }: MergeResult, refusal: Refusal): Difference[] {
  const fields = refusedFields(refusal);
  const named = differences.filter(
    (change) => triggers(change) && fields.some((field) => field === WHOLE_OBJECT || namesField(field, change.path)),
  );
  const mutable = MUTABLE_PARTS[groupKindOf(desired)] ?? [];
  const likeliest = named.some(({ frozen }) => frozen)
    ? named.filter(({ frozen }) => frozen)
    : named.filter(({ path }) => !mutable.some((part) => covers(part, path)));
  return likeliest.length > 0 ? likeliest : named;
}

function asImmutable(difference: Difference): Difference {
  return { ...difference, class: "immutable", reason: "The API server refuses to change it in place." };
}

function doubtOf(answer: Answer): Doubt | null {
  return answer.kind === "unavailable" ? answer.doubt : null;
}

/** A probe counts against a quota beside the old object, which the recreate will have deleted. */
function quotaDoubt({ code, quota, message }: Refusal): Doubt | null {
  if (code !== 403 || quota !== "in-use") return null;
  return { cause: "quota", message: `The new object fits its quota only once the old one is gone: ${message}` };
}

/** The object that a recreate makes: desired, with the old one's tracking metadata, owners, replica count and kept values. */
function replacementOf({ desired, shape }: MergeInput, { candidate, differences }: MergeResult): KubeObject {
  const owned = withValue(desired, OWNERS, get(candidate.metadata, "ownerReferences"), shape);
  return differences
    .filter(({ onRecreate }) => onRecreate === "carried")
    .reduce((object, { path, observed }) => {
      const isNewItem = observed !== undefined && !endsInField(path) && valueAt(object, path, shape) === undefined;
      if (!isNewItem) return withValue(object, path, observed, shape);
      const list = path.slice(0, -1);
      return withValue(object, list, [...listAt(valueAt(object, list, shape)), observed], shape);
    }, owned);
}

/** A kept value needs a place in the new object: positions shift, and an item that only the old one has is lost. */
function carryingKept(field: Difference, { desired, shape }: MergeInput): Difference {
  const { path, isKept } = field;
  if (!isKept || path.some((step) => "index" in step)) return field;
  const item = path.slice(0, path.slice(0, -1).findLastIndex((step) => !("field" in step)) + 1);
  return valueAt(desired, item, shape) === undefined ? field : { ...field, onRecreate: "carried" };
}

function endsInField(path: FieldPath): boolean {
  return path.slice(-1).every((step) => "field" in step);
}

/** The old object, in a form in which it can be created again. */
function restorableOf({ observed, shape }: MergeInput, { differences }: MergeResult): KubeObject {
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

function without(object: KubeObject, differences: readonly Difference[], shape: Shape): KubeObject {
  // From the end, so that taking out a list item does not move the next.
  return differences.reduceRight((rest, { observedPath }) => withValue(rest, observedPath, undefined, shape), object);
}
