import type { KubeObject } from "../../manifest/identity";
import { isImmutable, type Difference } from "../difference";
import { isWithin, printPath } from "../field-path";
import { merge, type MergeInput } from "../merge/merge";
import type { Filled } from "../placeholders/fill";
import type { Asking } from "../question";
import { listOf } from "../wording";
import { judgeCreate } from "./create";
import type { Judgement } from "./judgement";
import { judgeExisting } from "./update";

/** Judges a create or a change. No write that it proposes holds an unfilled placeholder, or deletes what must stay. */
export function* judgeObject(
  given: Omit<MergeInput, "observed"> & { observed: KubeObject | null },
  unfilled: Filled["unfilled"],
  whyNeverDeleted: (observed: KubeObject) => string | null,
): Asking<Judgement> {
  const unknown = (differences: Difference[], places = unfilled): Judgement => ({
    verdict: "unknown",
    differences,
    problems: places.map(({ path, message }) => ({ severity: "error", message, path: printPath(path) })),
  });
  const { observed } = given;
  if (!observed) return unfilled.length > 0 ? unknown([]) : yield* judgeCreate(given);

  const input = { ...given, observed };
  if (unfilled.length > 0) {
    const { differences } = merge(input);
    const kept = differences.filter((field) => ["ignored", "allocated"].includes(field.class));
    const written = unfilled.filter(({ path }) => !kept.some(({ desiredPath }) => isWithin(path, desiredPath)));
    if (written.length > 0) return unknown(differences, written);
  }
  const judgement = yield* judgeExisting(input);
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
