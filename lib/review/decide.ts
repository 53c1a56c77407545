import type {
  BatchRequest,
  BatchResult,
  DecisionKind,
  DecisionRequest,
  Reconciliation,
  ReconciliationRow,
} from "../api/contract";
import { OPEN_STATES } from "../api/contract";
import { ApiError } from "../api/error";
import { needsConfirmation, whyNot } from "../api/why-not";
import { describeRef } from "../manifest/identity";
import { appendHistory } from "../store/history";
import { findReconciliations, getReconciliation, getReconciliationRow } from "../store/reconciliations";
import type { Store, Transaction } from "../store/store";
import { moveState } from "../store/transitions";

const LEADS_TO = { approve: "approved", reject: "rejected", reopen: "pending" } as const;
const RECORDED_AS = { approve: "approved", reject: "rejected", reopen: "reopened" } as const;

/** Throws an `ApiError` if the decision cannot be taken. The engine hears of an approval through the store. */
export function decide(
  store: Store,
  by: string,
  id: string,
  decision: DecisionKind,
  request: DecisionRequest,
): Promise<Reconciliation> {
  return store.transaction(async (transaction) => {
    const [row] = await findReconciliations(transaction, [id]);
    const objection = objectionTo(decision, row, request);
    if (objection) throw objection;
    await take(transaction, [id], { by, decision, comment: request.comment });
    return getReconciliation(transaction, id);
  });
}

/** Takes every decision that can be taken, in one transaction, so that the engine sees the batch whole. */
export function decideBatch(
  store: Store,
  by: string,
  decision: DecisionKind,
  { items, comment }: BatchRequest,
): Promise<BatchResult> {
  return store.transaction(async (transaction) => {
    const found = await findReconciliations(
      transaction,
      items.map(({ id }) => id),
    );
    const rows = new Map(found.map((row) => [row.id, row]));
    const taken = new Set<string>();
    const outcomes = items.map(({ id, ...request }) => {
      const objection = objectionTo(decision, rows.get(id), request);
      if (objection) return { id, problem: objection.problem };
      taken.add(id);
      return { id, state: LEADS_TO[decision] };
    });
    await take(transaction, [...taken], { by, decision, comment });
    return { items: outcomes };
  });
}

/** A comment decides nothing, so it needs no digest and is taken in any state. */
export function addComment(store: Store, by: string, id: string, comment: string): Promise<void> {
  return store.transaction(async (transaction) => {
    await getReconciliationRow(transaction, id);
    await appendHistory(transaction, [id], { type: "commented", by, comment });
    transaction.changed.add("reconciliations");
  });
}

function objectionTo(
  decision: DecisionKind,
  row: ReconciliationRow | undefined,
  { digest, confirm }: DecisionRequest,
): ApiError | null {
  if (!row) return new ApiError("not-found", "There is no such reconciliation.");
  const subject = describeRef(row.object);
  if (row.state === "superseded" || digest !== row.digest) {
    const successorId = row.object.reconciliationId;
    const advice = successorId === null ? "Nothing is waiting for a decision now." : "Review the current one.";
    return new ApiError("stale-digest", `That is not the current plan for ${subject}. ${advice}`, { successorId });
  }
  const obstacle = whyNot(decision, row);
  if (obstacle !== null) return new ApiError("wrong-state", `Cannot ${decision} the change to ${subject}. ${obstacle}`);
  if (decision === "approve" && needsConfirmation(row) && confirm !== row.object.name) {
    return new ApiError("confirmation-required", `This deletes ${subject}. Set "confirm" to its name to approve it.`);
  }
  return null;
}

async function take(
  transaction: Transaction,
  ids: string[],
  { decision, ...said }: { by: string; decision: DecisionKind; comment?: string },
): Promise<void> {
  await moveState(transaction, ids, { from: OPEN_STATES, to: LEADS_TO[decision], message: null });
  await appendHistory(transaction, ids, { type: RECORDED_AS[decision], ...said });
}
