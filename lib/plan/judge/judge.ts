import { contentOf } from "../../manifest/bookkeeping";
import { isWithin, overlaps, printPath, type FieldPath } from "../../manifest/field-path";
import { refOf, type KubeObject } from "../../manifest/identity";
import { equal, objectOf, type Json } from "../../manifest/json";
import { patchBetween, type PatchOperation } from "../../manifest/patch";
import { listOf } from "../../text/wording";
import { at, isImmutable, triggers, type Difference } from "../difference";
import { releaseToConsult } from "../history";
import { valueAt } from "../locate";
import { merge, type MergeInput, type MergeResult } from "../merge/merge";
import type { Filled } from "../placeholders/fill";
import type { Shape } from "../shape";
import type { Answer, Asking } from "../types";
import { problemsOf, warningsOf, type Judgement } from "./judgement";
import { isScalarField, probe, takenAddresses, withProbe } from "./probe";
import { judgeRecreate } from "./recreate";

type CreateInput = Pick<MergeInput, "desired" | "shape" | "previous">;

/** What bears on a write besides the merge. */
interface Circumstances {
  unfilled: Filled["unfilled"];
  whyNeverDeleted: (observed: KubeObject) => string | null;
  /** The object allows a recreate wherever the server refuses to change it. */
  isForced: boolean;
  /** Cleans the manifest in Helm's record. Null where that record is not to be asked for. */
  readRecord: ((manifest: KubeObject) => KubeObject | null) | null;
}

/** What a refusal may only be about: a derived default that the kind fixes, or the remains of a dropped section. */
const SECOND_TRIES: readonly Partial<MergeInput>[] = [{ keepDerived: true }, { dropSections: true }];

/** Judges a create or a change. No write that it proposes holds an unfilled placeholder, or deletes what must stay. */
export function* judgeObject(
  given: Omit<MergeInput, "observed"> & { observed: KubeObject | null },
  { unfilled, whyNeverDeleted, isForced, readRecord }: Circumstances,
): Asking<Judgement> {
  const unknown = (differences: Difference[], places = unfilled): Judgement => ({
    verdict: "unknown",
    differences,
    problems: places.map(({ path, message }) => ({ severity: "error", message, path: printPath(path) })),
  });
  const { observed } = given;
  if (!observed) return unfilled.length > 0 ? unknown([]) : yield* judgeCreate(given);

  const [input, first] = yield* mergeWithHistory({ ...given, observed }, readRecord);
  if (unfilled.length > 0) {
    const { differences } = first;
    const kept = differences.filter((field) => ["ignored", "allocated"].includes(field.class));
    const written = unfilled.filter(({ path }) => !kept.some(({ desiredPath }) => isWithin(path, desiredPath)));
    if (written.length > 0) return unknown(differences, written);
  }
  const judgement = yield* judgeExisting(input, first, isForced);
  if (judgement.verdict !== "recreate") return judgement;

  const { differences } = judgement;
  // A new object takes the manifest's value even where a rule keeps the live one.
  if (unfilled.length > 0) return unknown(differences);
  const reason = whyNeverDeleted(observed);
  if (reason === null) return judgement;
  const paths = differences.filter(isImmutable).map(({ path }) => printPath(path));
  const message = `${listOf(paths)} cannot change in place. ${reason}`;
  return { verdict: "invalid", differences, problems: [{ severity: "error", message, path: paths[0] }] };
}

function* judgeCreate(input: CreateInput): Asking<Judgement> {
  const { desired, shape } = input;
  const differences = sectionsOf(input);
  const question = { verb: "create", object: desired } as const;
  const proposal = { verdict: "create", write: question, candidate: desired } as const;

  const answer = yield question;
  if (answer.kind === "refused") return { verdict: "invalid", differences, problems: problemsOf(answer, differences) };
  if (answer.kind === "unavailable") {
    return { ...proposal, differences, problems: [], predicted: null, sideEffects: [], doubt: answer.doubt };
  }
  const problems = yield* takenAddresses(desired, shape);
  if (problems.length > 0) return { verdict: "invalid", differences, problems };

  const predicted = answer.object ?? desired;
  const edits = serverEdits(desired, predicted, shape).filter(({ routine }) => !routine);
  const again = edits.length > 0 ? yield question : null;
  const riders = edits.map(({ path }) => path);
  return {
    ...proposal,
    differences: withRideAlongs(differences, riders, { desired, observed: null, shape }),
    problems: warningsOf(answer.warnings),
    predicted,
    sideEffects: repeatedEdits(edits, desired, again, shape),
    doubt: null,
  };
}

/** Everything but the object's identity is new. Rules have no say in a create. */
function sectionsOf({ desired, shape, previous }: CreateInput): Difference[] {
  const { apiVersion, kind, metadata } = desired;
  const identity = objectOf([
    ["name", metadata.name],
    ["namespace", metadata.namespace],
  ]);
  const observed = { apiVersion, kind, metadata: identity } as KubeObject;
  return merge({ desired, observed, shape, previous }).differences;
}

/** Merges locally, and again with Helm's record if that could change the result. */
function* mergeWithHistory(
  input: MergeInput,
  readRecord: Circumstances["readRecord"],
): Asking<[MergeInput, MergeResult]> {
  const { observed, claims = [] } = input;
  const first = merge(input);
  const release = readRecord && releaseToConsult(observed, claims, first.differences);
  if (!release) return [input, first];
  const answer = yield { verb: "recall", release, observed };
  if (answer.kind !== "accepted" || !answer.object) return [input, first];
  const informed = { ...input, recorded: readRecord(answer.object) };
  return [informed, merge(informed)];
}

/** Has the API server judge whatever difference the local merge has left. */
function* judgeExisting(given: MergeInput, first: MergeResult, isForced: boolean): Asking<Judgement> {
  const changes = first.differences.filter(triggers);
  if (changes.length === 0) return { verdict: "in-sync", differences: first.differences, problems: [], local: true };
  // A probe is spared where only the manifest has moved, unless that would lead to a recreate.
  const direct = changes.every((change) => change.moved && !isImmutable(change)) && (yield* judgePatch(given, first));
  if (direct && "verdict" in direct) return direct;

  const input = yield* withProbe(given, changes);
  const local = input === given ? first : merge(input);
  if (local.differences.some(isImmutable)) return yield* judgeRecreate(input, local, null, isForced);
  const outcome = direct && equal(local.candidate, first.candidate) ? direct : yield* judgePatch(input, local);
  if ("verdict" in outcome) return outcome;

  let refusal = outcome;
  for (const change of outcome.code === 422 ? SECOND_TRIES : []) {
    const other = merge({ ...input, ...change });
    if (equal(other.candidate, local.candidate)) continue;
    const retried = yield* judgePatch({ ...input, ...change }, other);
    if ("verdict" in retried) return retried;
    // With its defaults kept, the server names the field that really cannot change.
    if (change.keepDerived) refusal = retried;
  }
  return yield* judgeRecreate(input, local, refusal, isForced);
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
  const { candidate, differences, again, edits } = yield* findImposed(witnessed, patch, predicted);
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
function* findImposed(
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

interface ServerEdit {
  path: FieldPath;
  /** A known default or an allocation, and so no surprise. */
  routine: boolean;
}

/** Where a dry run's result is not what was sent. */
function serverEdits(sent: KubeObject, predicted: KubeObject, shape: Shape): ServerEdit[] {
  return merge({ desired: sent, observed: predicted, shape, whole: true })
    .differences.filter((difference) => difference.class !== "equivalent")
    .map((difference) => ({ path: difference.path, routine: !triggers(difference) }));
}

/** The surprising edits that a second, identical dry run made too. A path that a webhook invents is left out. */
function repeatedEdits(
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
function withRideAlongs(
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

function touchesWritten(path: FieldPath, differences: readonly Difference[]): boolean {
  return differences.some((difference) => difference.written && overlaps(difference.desiredPath, path));
}
