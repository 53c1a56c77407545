import { writesNothingMore, type Digest } from "../plan/digest";
import type { Doubt, Plan } from "../plan/plan";
import { annotate, findOpen, freezePlan, type OpenReconciliation } from "../store/plans";
import type { Transaction } from "../store/store";
import { moveState } from "../store/transitions";
import { abandonedAmong } from "../store/writes";

/** The open states but `applying`: a write in flight is settled before its state moves. */
const AT_REST = ["pending", "approved", "failed", "rejected"] as const;

export interface CurrentPlan {
  plan: Plan;
  doubt: Doubt | null;
  /** Null unless the plan needs a write. `basis` is a hash of all that was planned from, the server's answers aside. */
  proposal: { digest: Digest; basis: string } | null;
}

/** Brings an object's reconciliation into line with its stored plan. Gives the id of the one it opened, if any. */
export async function followPlan(
  transaction: Transaction,
  objectId: string,
  current: CurrentPlan,
): Promise<string | null> {
  const { plan, proposal } = current;
  if (plan.verdict === "unknown") return null;
  const open = await findOpen(transaction, objectId);
  if (open?.state === "applying") return null;

  if (open && proposal) {
    const same = open.digest.digest === proposal.digest.digest;
    if (same && open.basis !== proposal.basis) await annotate(transaction, open.id, { basis: proposal.basis });
    if (same || (open.state === "approved" && covers(open, proposal.digest)) || lacksOnlyDryRun(open, current))
      return null;
  }

  // A failure must stay readable, though the plan often moves straight after one.
  const failure = open?.state === "failed" ? open.message : null;
  if (open) {
    const to =
      proposal || plan.verdict === "invalid" ? "superseded" : plan.verdict === "orphaned" ? "withdrawn" : "resolved";
    await moveState(transaction, [open.id], { from: AT_REST, to, message: failure });
  }
  if (!proposal) return null;

  const message = failure === null ? null : `The last attempt failed: ${failure}`;
  const id = await freezePlan(transaction, objectId, { plan, ...proposal, message });
  if (open) await annotate(transaction, open.id, { successor_id: id });
  return id;
}

/** Whether approving `open` pays for a write with this digest. */
export function covers(open: OpenReconciliation, fresh: Digest): boolean {
  return open.digest.digest === fresh.digest || (!open.verified && writesNothingMore(open.digest, fresh));
}

/** Whether the plan differs from the frozen one only because the server cannot be asked just now. */
function lacksOnlyDryRun(open: OpenReconciliation, { doubt, proposal }: CurrentPlan): boolean {
  if (!open.verified || !proposal || !doubt || doubt.cause === "quota") return false;
  const { digest, basis } = proposal;
  return basis === open.basis || (writesNothingMore(open.digest, digest) && writesNothingMore(digest, open.digest));
}

/** Withdraws the reconciliations of those objects that their source has let go. */
export async function withdrawAbandoned(transaction: Transaction, objectIds: readonly string[]): Promise<void> {
  await moveState(transaction, await abandonedAmong(transaction, objectIds), { from: AT_REST, to: "withdrawn" });
}
