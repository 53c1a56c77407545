import type { BatchRequest, BatchResult, Identity, ProblemDocument } from "../api/contract";
import { ApiError } from "../api/error";
import { mayEverywhere } from "../api/may";
import { whyForbidden } from "../api/requirement";
import { findReconciliations } from "../store/reconciliations";
import type { Reader } from "../store/store";

/** Passes on the items that the caller may decide, and answers for the rest in their places. `reader` is scoped. */
export async function decideWithinReach(
  reader: Reader,
  caller: Identity,
  request: BatchRequest,
  decide: (allowed: BatchRequest) => Promise<BatchResult>,
): Promise<BatchResult> {
  if (mayEverywhere(caller, "approver")) return decide(request);
  const rows = await findReconciliations(
    reader,
    request.items.map(({ id }) => id),
  );
  const reasons = new Map(rows.map(({ id, object }) => [id, whyForbidden(caller, "approver", object)]));
  const missing = new ApiError("not-found", "There is no such reconciliation.").problem;
  const problemOf = (reason?: string | null): ProblemDocument =>
    reason ? new ApiError("forbidden", reason).problem : missing;

  const decided = await decide({ ...request, items: request.items.filter(({ id }) => reasons.get(id) === null) });
  const outcomes = decided.items.values();
  return {
    items: request.items.map(
      ({ id }) =>
        (reasons.get(id) === null ? outcomes.next().value : undefined) ?? { id, problem: problemOf(reasons.get(id)) },
    ),
  };
}
