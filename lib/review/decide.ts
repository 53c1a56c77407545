import { groupBy } from "../manifest/group-by";
import { describeRef } from "../manifest/identity";
import { ApiError } from "../model/error";
import type {
  BatchRequest,
  BatchResult,
  DecisionKind,
  DecisionRequest,
  Identity,
  Reconciliation,
  ReconciliationRow,
} from "../model/records";
import { isHeld, mayOverride, needsConfirmation, whyNot, whyNotCounted } from "../model/why-not";
import { appendHistory } from "../store/history";
import { findReconciliations, getReconciliation, getReconciliationRow } from "../store/reconciliations";
import type { Store, Transaction } from "../store/store";
import { transition } from "../store/transitions";
import { listOf } from "../text/wording";
import { enforce, reconsider } from "./enforce";

const RECORDED_AS = { approve: "approved", reject: "rejected", reopen: "reopened" } as const;

type Outcome = BatchResult["items"][number];

/** Throws an `ApiError` if the decision cannot be taken. The engine hears of an approval through the store. */
export function decide(
  store: Store,
  by: Identity,
  id: string,
  decision: DecisionKind,
  { digest, confirm, ...said }: DecisionRequest,
): Promise<Reconciliation> {
  return store.transaction(async (transaction) => {
    const [outcome] = await take(transaction, by, decision, { ...said, items: [{ id, digest, confirm }] });
    if (outcome && "problem" in outcome) throw ApiError.from(outcome.problem);
    return getReconciliation(transaction, id);
  });
}

/** Takes every decision that can be taken, in one transaction, so that the engine sees the batch whole. */
export function decideBatch(
  store: Store,
  by: Identity,
  decision: DecisionKind,
  request: BatchRequest,
): Promise<BatchResult> {
  return store.transaction(async (transaction) => ({ items: await take(transaction, by, decision, request) }));
}

/** A comment decides nothing, so it needs no digest and is taken in any state. */
export function addComment(store: Store, by: Identity, id: string, comment: string): Promise<void> {
  return store.transaction(async (transaction) => {
    await getReconciliationRow(transaction, id);
    await appendHistory(transaction, [id], { type: "commented", by, comment });
    transaction.changed.add("reconciliations");
  });
}

function objectionTo(
  by: Identity,
  decision: DecisionKind,
  row: ReconciliationRow | undefined,
  { digest, confirm, override }: DecisionRequest,
): ApiError | null {
  if (!row) return noSuchReconciliation();
  const subject = describeRef(row.object);
  if (row.state === "superseded" || digest !== row.digest) {
    const successorId = row.object.reconciliationId;
    const advice = successorId === null ? "Nothing is waiting for a decision now." : "Review the current one.";
    return new ApiError("stale-digest", `That is not the current plan for ${subject}. ${advice}`, { successorId });
  }
  const cannot = `Cannot ${decision} the change to ${subject}.`;
  if (override !== undefined && !mayOverride(by, row))
    return new ApiError("forbidden", `${cannot} Only an admin may override.`);
  const overrides = override !== undefined && isHeld(row);
  const obstacle = overrides ? null : whyNot(decision, row);
  if (obstacle !== null) return new ApiError("wrong-state", `${cannot} ${obstacle}`);
  const uncounted = decision === "approve" && !overrides ? whyNotCounted(by, row) : null;
  if (uncounted !== null) return new ApiError("against-policy", `${cannot} ${uncounted}`);
  if (decision === "approve" && needsConfirmation(row) && confirm !== row.object.name) {
    return new ApiError("confirmation-required", `This deletes ${subject}. Set "confirm" to its name to approve it.`);
  }
  return null;
}

async function take(
  transaction: Transaction,
  by: Identity,
  decision: DecisionKind,
  { items, comment, override }: BatchRequest,
): Promise<Outcome[]> {
  if (override !== undefined && decision !== "approve")
    throw new ApiError("invalid-request", "Only an approval can override the policies.");
  const ids = [...new Set(items.map(({ id }) => id))];
  // An approval may have expired since the engine last looked.
  await reconsider(transaction, ids);
  const rows = new Map((await findReconciliations(transaction, ids)).map((row) => [row.id, row]));
  const objections = items.map(({ id, ...request }) =>
    objectionTo(by, decision, rows.get(id), { ...request, override }),
  );
  const taken = [...new Set(items.filter((_, index) => !objections[index]).map(({ id }) => id))];

  const isOverridden = (id: string): boolean => override !== undefined && rows.get(id)?.approval !== null;
  const policiesOf = (id: string): string => listOf(rows.get(id)?.approval?.policies ?? [], Infinity);
  for (const [policies, ids] of groupBy(taken.filter(isOverridden), policiesOf)) {
    const preface = `Overrides ${policies}: `;
    await appendHistory(transaction, ids, { type: "overridden", by, comment, message: override, preface });
  }
  await appendHistory(
    transaction,
    taken.filter((id) => !isOverridden(id)),
    { type: RECORDED_AS[decision], by, comment },
  );
  if (decision !== "approve") await transition(transaction, taken, decision, null);
  const vote = decision === "approve" ? { by, override: override !== undefined } : undefined;
  const standings = await enforce(transaction, taken, { vote });

  return items.map(({ id }, index) => {
    const standing = standings.get(id);
    const objection = objections[index];
    if (objection || !standing) return { id, problem: (objection ?? noSuchReconciliation()).problem };
    return { id, state: standing.state, ...(standing.approval && { approval: standing.approval }) };
  });
}

function noSuchReconciliation(): ApiError {
  return new ApiError("not-found", "There is no such reconciliation.");
}
