import { CLOSED_STATES, type ReconciliationState } from "../model/records";
import { chunksOf, valuesTable } from "./db/bulk";
import { appendHistory } from "./history";
import type { Transaction } from "./store";

/** The open states but `applying`: a write in flight is settled before its state moves. */
export const AT_REST = ["pending", "approved", "failed", "rejected"] as const;

export interface Transition {
  from: readonly ReconciliationState[];
  to: ReconciliationState;
  /** Left as it is when undefined. */
  message?: string | null;
}

/**
 * Moves those of the reconciliations that are still in a `from` state, and says how many they were.
 * Outcomes go into the history here. A decision is recorded by whoever knows who took it.
 */
export async function moveState(
  transaction: Transaction,
  ids: readonly string[],
  { from, to, message }: Transition,
): Promise<number> {
  const { db, changed } = transaction;
  const closing = CLOSED_STATES.find((closed) => closed === to);
  const moved: string[] = [];
  for (const chunk of chunksOf(ids)) {
    const rows = await db
      .updateTable("reconciliations")
      .set({
        state: to,
        message,
        sealed_intent: null,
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

/**
 * Moves each reconciliation to `applying`, and keeps its intent, encrypted, until the next transition. False for one
 * that is not in its `from` state any more.
 */
export async function storeIntents(
  { db, vault, changed }: Transaction,
  writes: { id: string; from: "approved" | "applying"; intent: object }[],
): Promise<boolean[]> {
  const intents = writes.map(({ id, from, intent }) => ({
    write_id: id,
    from_state: from,
    sealed: vault.seal(intent),
  }));
  const rows = await db
    .updateTable("reconciliations")
    .from(valuesTable("intents", intents))
    .set((row) => ({
      state: "applying",
      // A write that is under way goes on saying what it waits for.
      message: row.case().when("state", "=", "applying").then(row.ref("message")).end(),
      sealed_intent: row.ref("intents.sealed"),
      updated_at: new Date().toISOString(),
    }))
    .whereRef("id", "=", "intents.write_id")
    .whereRef("state", "=", "intents.from_state")
    .returning("id")
    .execute();
  if (rows.length > 0) changed.add("reconciliations").add("objects");
  const moved = new Set(rows.map(({ id }) => id));
  return writes.map(({ id }) => moved.has(id));
}
