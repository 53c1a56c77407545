import type { Health, Reconciliation, ReconciliationRow } from "../api/contract";
import { getReconciliation, lastApplied } from "../store/reconciliations";
import type { Reader } from "../store/store";

/** Reads the store, and also knows how live objects are faring. */
export interface LiveReader extends Reader {
  healthOf(objectId: string): Health | null;
}

/** The live object speaks only for the last write to it, so no other reconciliation gets its health. */
export async function withHealth<Row extends ReconciliationRow>(reader: LiveReader, rows: Row[]): Promise<Row[]> {
  const written = rows.filter(({ state }) => state === "applied").map(({ object }) => object.id);
  const last = await lastApplied(reader, written);
  return rows.map((row) => (last.has(row.id) ? { ...row, health: reader.healthOf(row.object.id) } : row));
}

export async function getLiveReconciliation(reader: LiveReader, id: string): Promise<Reconciliation> {
  const reconciliation = await getReconciliation(reader, id);
  const [live = reconciliation] = await withHealth(reader, [reconciliation]);
  return live;
}
