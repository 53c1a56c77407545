import { CLOSED_STATES, TRANSITIONS, type ReconciliationEvent } from "../model/states";
import { chunksOf, valuesTable } from "./db/bulk";
import { appendHistory } from "./history";
import type { Reader, Transaction } from "./store";

/**
 * Moves those of the reconciliations whose state can take the event, and says how many they were. Their message is
 * left as it is unless one is given. Outcomes go into the history here. A decision is recorded by whoever knows who
 * took it.
 */
export async function transition(
  transaction: Transaction,
  ids: readonly string[],
  event: ReconciliationEvent,
  message?: string | null,
): Promise<number> {
  const { from, to } = TRANSITIONS[event];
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
 * whose state cannot take its event any more.
 */
export async function storeIntents(
  { db, vault, changed }: Transaction,
  writes: { id: string; event: "start" | "resume"; intent: object }[],
): Promise<boolean[]> {
  const intents = writes.flatMap(({ id, event, intent }) => {
    const { from, to } = TRANSITIONS[event];
    return from.map((state) => ({ write_id: id, from_state: state, to_state: to, sealed: vault.seal(intent) }));
  });
  const rows = await db
    .updateTable("reconciliations")
    .from(valuesTable("intents", intents))
    .set((row) => ({
      state: row.ref("intents.to_state"),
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

/** The reconciliations whose state can take the event. Each column that is given narrows them. */
export async function idsThatCanTake(
  { db }: Reader,
  event: ReconciliationEvent,
  columns: { cluster?: string; source?: string; verdict?: "delete" },
): Promise<string[]> {
  const rows = await db
    .selectFrom("reconciliations")
    .select("id")
    .where((row) => row.and(columns))
    .where("state", "in", TRANSITIONS[event].from)
    .execute();
  return rows.map(({ id }) => id);
}
