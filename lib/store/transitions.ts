import { CLOSED_STATES, type ReconciliationState } from "../api/contract";
import { chunksOf } from "./chunks";
import { appendHistory } from "./history";
import type { Transaction } from "./store";

/** The open states but `applying`: a write in flight is settled before its state moves. */
export const AT_REST = ["pending", "approved", "failed", "rejected"] as const;

export interface Transition {
  from: readonly ReconciliationState[];
  to: ReconciliationState;
  /** Left as it is when undefined. */
  message?: string | null;
  /** Kept, encrypted, until the next transition. */
  intent?: object;
}

/**
 * Moves those of the reconciliations that are still in a `from` state, and says how many they were.
 * Outcomes go into the history here. A decision is recorded by whoever knows who took it.
 */
export async function moveState(
  transaction: Transaction,
  ids: readonly string[],
  { from, to, message, intent }: Transition,
): Promise<number> {
  const { db, vault, changed } = transaction;
  const closing = CLOSED_STATES.find((closed) => closed === to);
  const moved: string[] = [];
  for (const chunk of chunksOf(ids)) {
    const rows = await db
      .updateTable("reconciliations")
      .set({
        state: to,
        message,
        sealed_intent: intent ? vault.seal(intent) : null,
        updated_at: new Date().toISOString(),
        ...(closing && { open_for: null }),
      })
      .where("id", "in", chunk)
      .where("state", "in", from)
      .returning("id")
      .execute();
    moved.push(...rows.map(({ id }) => id));
  }
  if (closing) await appendHistory(transaction, moved, { type: closing });
  if (to === "failed") await appendHistory(transaction, moved, { type: to, message });
  // An approval pays for one write, and does not outlive a rejection.
  if (to === "failed" || to === "rejected")
    for (const chunk of chunksOf(moved))
      await db.updateTable("reconciliations").set({ votes: null }).where("id", "in", chunk).execute();
  if (moved.length > 0) changed.add("reconciliations").add("objects");
  return moved.length;
}
