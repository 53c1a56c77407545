import { api } from "@/components/live/api";
import { isApiError } from "@/lib/model/error";
import type { BatchResult, DecisionKind, ReconciliationRow } from "@/lib/model/records";

export type Outcome = BatchResult["items"][number];

/** Decides on exactly these plans: the server refuses any whose digest no longer holds. */
export async function sendBatch(
  decision: DecisionKind,
  rows: readonly ReconciliationRow[],
  comment: string | undefined,
): Promise<Outcome[]> {
  const items = rows.map(({ id, digest }) => ({ id, digest }));
  if (decision !== "reopen")
    return (await api(`POST /reconciliations/${decision}`, { body: { items, comment } })).items;

  // Reopening writes nothing, so it needs no order and has no batch of its own.
  const outcomes: Outcome[] = [];
  for (const { id, digest } of items) {
    try {
      const { state } = await api("POST /reconciliations/{id}/reopen", { params: { id }, body: { digest, comment } });
      outcomes.push({ id, state });
    } catch (error) {
      if (!isApiError(error) || error.problem.status !== 409) throw error;
      outcomes.push({ id, problem: error.problem });
    }
  }
  return outcomes;
}
