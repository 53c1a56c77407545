import { refOf, type KubeObject } from "../../manifest/identity";
import { equal, type Json } from "../../manifest/json";
import { contentOf } from "../bookkeeping";
import { isImmutable, triggers, type Difference } from "../difference";
import { isWithin, overlaps, type FieldPath } from "../field-path";
import { valueAt } from "../locate";
import { merge, type MergeInput, type MergeResult } from "../merge/merge";
import { patchBetween } from "../patch";
import type { PatchOperation } from "../plan";
import type { Answer, Asking } from "../question";
import { warningsOf, type Judgement } from "./judgement";
import { isScalarField, probe, withProbe } from "./probe";
import { judgeRecreate } from "./recreate";
import { problemsOf } from "./refusal";
import { repeatedEdits, serverEdits, touchesWritten, withRideAlongs } from "./server-edits";

/** Merges locally, and has the API server judge whatever difference remains. */
export function* judgeExisting(given: MergeInput): Asking<Judgement> {
  const first = merge(given);
  const changes = first.differences.filter(triggers);
  if (changes.length === 0) return { verdict: "in-sync", differences: first.differences, problems: [], local: true };
  // A probe is spared where only the manifest has moved, unless that would lead to a recreate.
  const direct = changes.every((change) => change.moved && !isImmutable(change)) && (yield* judgePatch(given, first));
  if (direct && "verdict" in direct) return direct;

  const input = yield* withProbe(given, changes);
  const local = input === given ? first : merge(input);
  if (local.differences.some(isImmutable)) return yield* judgeRecreate(input, local, null);
  const outcome = direct && equal(local.candidate, first.candidate) ? direct : yield* judgePatch(input, local);
  if ("verdict" in outcome) return outcome;

  // The refusal may only be about a derived default that this kind does not let change.
  const keeping = { ...input, keepDerived: true };
  const kept = merge(keeping);
  const retried = outcome.code === 422 && !equal(kept.candidate, local.candidate) && (yield* judgePatch(keeping, kept));
  if (retried && "verdict" in retried) return retried;
  return yield* judgeRecreate(input, local, retried || outcome);
}

function* judgePatch(input: MergeInput, local: MergeResult): Asking<Judgement | Extract<Answer, { kind: "refused" }>> {
  const { desired, observed, shape } = input;
  if (!local.differences.some(triggers)) return { verdict: "in-sync", differences: local.differences, problems: [] };
  const patch = patchBetween(contentOf(observed), local.candidate);
  const proposal = { verdict: "update", write: { verb: "update", patch }, candidate: local.candidate } as const;

  const answer = yield* dryRun(observed, patch);
  if (answer.kind === "refused") return answer;
  if (answer.kind === "unavailable") {
    return { ...proposal, ...local, problems: [], predicted: null, sideEffects: [], doubt: answer.doubt };
  }

  const predicted = answer.object ?? local.candidate;
  const witnessed = { ...input, witnesses: [...(input.witnesses ?? []), predicted] };
  const { candidate, differences, again, edits } = yield* settle(witnessed, patch, predicted);
  if (!differences.some(triggers)) return { verdict: "in-sync", differences, problems: [] };

  const riders = edits.map(({ path }) => path).filter((path) => !touchesWritten(path, differences));
  // A Service that changes type sheds fields once, and refuses them ever after.
  const isShed = (path: FieldPath): boolean =>
    valueAt(desired, path, shape) !== undefined && valueAt(predicted, path, shape) === undefined;
  const afresh = riders.some(isShed) ? yield* probe(desired, observed, shape) : null;
  if (afresh?.kind === "refused" && afresh.code === 422) {
    return { verdict: "invalid", differences, problems: problemsOf(afresh, differences) };
  }
  // Admission's own stamp differs from the live one only once its clock has ticked, which must not void a review.
  const isRestamped = (path: FieldPath): boolean =>
    valueAt(predicted, path, shape) !== undefined &&
    valueAt(observed, path, shape) !== undefined &&
    differences.some((field) => isAdmissions(field) && isWithin(path, field.desiredPath));
  return {
    ...proposal,
    differences: withRideAlongs(differences, riders, { desired, observed, shape }),
    problems: warningsOf(answer.warnings),
    predicted,
    sideEffects: repeatedEdits(edits, candidate, again, shape).filter((path) => !isRestamped(path)),
    doubt: null,
  };
}

/** Finds the triggering fields whose value is not the manifest's to choose, such as a webhook's timestamp. */
function* settle(
  input: MergeInput,
  patch: PatchOperation[],
  predicted: KubeObject,
): Asking<MergeResult & { again: Answer | null; edits: ReturnType<typeof serverEdits> }> {
  const { observed, shape } = input;
  const merged = merge(input);
  const edits = serverEdits(merged.candidate, predicted, shape);
  const surprises = edits.filter(({ routine }) => !routine);
  if (surprises.length === 0) return { ...merged, again: null, edits };

  const suspects = merged.differences.filter(
    (field) =>
      triggers(field) && isScalarField(field) && surprises.some(({ path }) => overlaps(path, field.desiredPath)),
  );
  // Two dry runs within one second agree on a timestamp, but then so does one in between that asks for nothing.
  const idle = suspects.length > 0 ? yield* dryRun(observed, []) : null;
  const again = yield* dryRun(observed, patch);
  const valueIn = (answer: Answer | null, path: FieldPath): Json | undefined =>
    answer?.kind === "accepted" ? valueAt(answer.object, path, shape) : undefined;
  const isInvented = ({ desiredPath, observedPath }: Difference): boolean => {
    const value = valueAt(predicted, desiredPath, shape);
    const varies = again.kind === "accepted" && !equal(value, valueIn(again, desiredPath));
    return varies || (value !== undefined && equal(value, valueIn(idle, observedPath)));
  };
  const unstable = [...(input.unstable ?? []), ...suspects.filter(isInvented).map(({ path }) => path)];
  const settled = merge({ ...input, unstable });
  return { ...settled, again, edits: serverEdits(settled.candidate, predicted, shape) };
}

/** Ownership is recorded before admission runs, so what admission writes has no owner. */
function isAdmissions(field: Difference): boolean {
  return field.writer === undefined && (field.class === "foreign" || (field.class === "ride-along" && !field.written));
}

function* dryRun(observed: KubeObject, patch: PatchOperation[]): Asking<Answer> {
  return yield { verb: "patch", ref: refOf(observed), patch };
}
