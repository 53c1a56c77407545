import { describeRef } from "../manifest/identity";
import { REF_COLUMNS, refFrom } from "./address";
import { appendAudit } from "./audit";
import { removeDropped } from "./desired";
import { findOpen } from "./plans";
import type { Transaction } from "./store";
import { AT_REST, moveState } from "./transitions";

/** Records that an object is left in the cluster, once for each time that its source drops it. */
export async function noteOrphaned(transaction: Transaction, objectId: string, message: string): Promise<void> {
  const row = await transaction.db
    .updateTable("objects")
    .set({ orphaned_at: new Date().toISOString() })
    .where("id", "=", objectId)
    .where("orphaned_at", "is", null)
    .returning(["source", "revision_id", ...REF_COLUMNS])
    .executeTakeFirst();
  if (!row) return;
  const { source, revision_id: revisionId } = row;
  const summary = `${describeRef(refFrom(row))} left its source`;
  await appendAudit(transaction, { type: "orphaned", source, revisionId, objectId, summary, message });
}

/** For an object that neither its source nor the cluster holds. Someone else may have deleted it first. */
export async function forgetGone(transaction: Transaction, objectId: string): Promise<void> {
  const open = (await removeDropped(transaction, objectId)) && (await findOpen(transaction, objectId));
  if (open) await moveState(transaction, [open.id], { from: AT_REST, to: "resolved", message: null });
}
