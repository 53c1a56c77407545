import type { Health, Reconciliation, ReconciliationRow } from "../api/contract";
import { getReconciliation, lastApplied } from "../store/reconciliations";
import type { Reader } from "../store/store";

/** Reads the store, and also knows how live objects are faring. */
export interface LiveReader extends Reader {
  /** By object id. */
  healthOf(objects: { id: string; cluster: string }[]): Promise<Map<string, Health>>;
}

/** The live object speaks only for the last write to it, so no other reconciliation gets its health. */
export async function withHealth<Row extends ReconciliationRow>(reader: LiveReader, rows: Row[]): Promise<Row[]> {
  const written = rows.filter(({ state }) => state === "applied").map(({ object }) => object.id);
  const last = await lastApplied(reader, written);
  const health = await reader.healthOf(rows.filter(({ id }) => last.has(id)).map(({ object }) => object));
  return rows.map((row) => (last.has(row.id) ? { ...row, health: health.get(row.object.id) ?? null } : row));
}

export async function getLiveReconciliation(reader: LiveReader, id: string): Promise<Reconciliation> {
  const reconciliation = await getReconciliation(reader, id);
  const [live = reconciliation] = await withHealth(reader, [reconciliation]);
  return live;
}
