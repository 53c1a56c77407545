import { OPEN_STATES, type DecisionKind, type ReconciliationState } from "../api/contract";
import { chunksOf } from "./chunks";
import { nextId } from "./ids";
import type { Transaction } from "./store";

export interface Transition {
  from: readonly ReconciliationState[];
  to: ReconciliationState;
  /** Left as it is when undefined. */
  message?: string | null;
  /** Kept, encrypted, until the next transition. */
  intent?: object;
}

/** Moves those of the reconciliations that are still in a `from` state, and says how many they were. */
export async function moveState(
  { db, vault, changed }: Transaction,
  ids: readonly string[],
  { from, to, message, intent }: Transition,
): Promise<number> {
  let moved = 0;
  for (const chunk of chunksOf(ids)) {
    const { numUpdatedRows } = await db
      .updateTable("reconciliations")
      .set({
        state: to,
        message,
        sealed_intent: intent ? vault.seal(intent) : null,
        updated_at: new Date().toISOString(),
      })
      .$if(!OPEN_STATES.some((open) => open === to), (update) => update.set({ open_for: null }))
      .where("id", "in", chunk)
      .where("state", "in", from)
      .executeTakeFirstOrThrow();
    moved += Number(numUpdatedRows);
  }
  if (moved > 0) changed.add("reconciliations").add("objects");
  return moved;
}

/** Nothing updates or deletes a decision. */
export async function appendDecisions(
  { db }: Transaction,
  ids: readonly string[],
  { by, decision, comment }: { by: string; decision: DecisionKind; comment?: string },
): Promise<void> {
  const shared = { decided_by: by, decision, comment: comment ?? null, decided_at: new Date().toISOString() };
  for (const chunk of chunksOf(ids)) {
    await db
      .insertInto("decisions")
      .values(chunk.map((id) => ({ id: nextId(), reconciliation_id: id, ...shared })))
      .execute();
  }
}
