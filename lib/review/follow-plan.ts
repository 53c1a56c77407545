import type { ReconciliationEvent } from "../model/states";
import { writesNothingMore, type Digest } from "../plan";
import { mayClear, type Doubt, type Plan } from "../plan/types";
import { appendHistory } from "../store/history";
import { abandonedAmong } from "../store/writes";
import { annotate, findOpen, freezePlan, markChecked, type OpenReconciliation } from "../store/plans";
import { joinRevision } from "../store/revision-members";
import type { Transaction } from "../store/store";
import { transition } from "../store/transitions";
import { reconsider } from "./enforce";

export interface CurrentPlan {
  plan: Plan;
  doubt: Doubt | null;
  /** Null unless the plan needs a write. */
  digest: Digest | null;
  /** A hash of all that was planned from, the server's answers aside. Empty where there is nothing to review. */
  basis: string;
}

/** Brings an object's reconciliation into line with its stored plan. Gives the id of the one it opened, if any. */
export async function followPlan(
  transaction: Transaction,
  objectId: string,
  current: CurrentPlan,
): Promise<string | null> {
  const { plan, digest, basis } = current;
  if (plan.verdict === "unknown") return null;
  const open = await findOpen(transaction, objectId);
  if (open && stands(open, current)) {
    if (open.digest.digest === digest?.digest && open.basis !== basis) await annotate(transaction, open.id, { basis });
    const covered = digest !== null && covers(open, digest);
    if (covered && plan.verified) await markChecked(transaction, [{ objectId, digest: open.digest.digest }]);
    // A write in flight may be that of an earlier manifest.
    if (covered || open.state !== "applying") await joinRevision(transaction, objectId);
    // An approval that was carried over may not satisfy the policies for this plan, which people must then see.
    const { state } = (await reconsider(transaction, [open.id])).get(open.id) ?? open;
    if (stands({ ...open, state }, current)) return null;
  }

  const failure = open?.state === "failed" ? open.message : null;
  if (open) await transition(transaction, [open.id], closingEvent(current), failure);
  if (!digest) return null;

  const message = failure === null ? null : `The last attempt failed: ${failure}`;
  const { id, rejections } = await freezePlan(transaction, objectId, { plan, digest, basis, message });
  if (open) await annotate(transaction, open.id, { successor_id: id });
  const same = rejections.find(({ identical }) => identical);
  if (same) {
    await transition(transaction, [id], "reject");
    await appendHistory(transaction, [id], {
      type: "still-rejected",
      message: `${same.by} rejected this very change.`,
    });
  }
  await reconsider(transaction, [id]);
  return id;
}

function closingEvent({ plan, digest }: CurrentPlan): ReconciliationEvent {
  if (digest || plan.verdict === "invalid") return "supersede";
  // Any other verdict without a digest is a write that the source does not ask for.
  return plan.verdict === "in-sync" || plan.verdict === "skipped" ? "resolve" : "withdraw";
}

function stands(open: OpenReconciliation, { digest, doubt, basis }: CurrentPlan): boolean {
  if (open.state === "applying") return true;
  const unmoved = basis !== "" && basis === open.basis;
  // A failure often changes the plan by itself, as when the old object is put back, and would then never be seen.
  if (open.state === "failed" && unmoved) return true;
  if (!digest) return false;
  if (open.digest.digest === digest.digest || (open.state === "approved" && covers(open, digest))) return true;

  // Otherwise the plans may differ only because the server cannot be asked just now.
  if (!open.verified || !doubt || !mayClear(doubt)) return false;
  return unmoved || (writesNothingMore(open.digest, digest) && writesNothingMore(digest, open.digest));
}

/** Whether approving `open` pays for a write with this digest. */
export function covers(open: OpenReconciliation, fresh: Digest): boolean {
  // A namespace holds less by the time of its delete, since its batch deletes what is in it first.
  const mayShrink = !open.verified || open.verdict === "delete";
  return open.digest.digest === fresh.digest || (mayShrink && writesNothingMore(open.digest, fresh));
}

/** Withdraws the reconciliations of those objects that their source has let go, and the deletes of those it took back. */
export async function withdrawAbandoned(transaction: Transaction, objectIds: readonly string[]): Promise<void> {
  await transition(transaction, await abandonedAmong(transaction, objectIds), "withdraw");
}
