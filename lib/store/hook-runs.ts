import { ApiError } from "../model/error";
import type { HookReport } from "../model/records";
import type { Reader, Transaction } from "./store";

/** The end of a hook's last run. */
export interface HookRun {
  /** Of its live object. */
  name: string;
  /** Null if it created nothing. */
  uid: string | null;
  hasFailed: boolean;
}

/** `report` is null for a run that succeeded. It is encrypted, since a log may hold anything. */
export async function saveHookRun(
  { db, vault }: Transaction,
  id: string,
  { name, uid, report }: Omit<HookRun, "hasFailed"> & { report: HookReport | null },
): Promise<void> {
  const values = { name, uid, sealed_report: report && vault.seal(report) };
  await db
    .insertInto("hook_runs")
    .values({ reconciliation_id: id, ...values })
    .onConflict((conflict) => conflict.column("reconciliation_id").doUpdateSet(values))
    .execute();
}

export async function findHookRun({ db }: Reader, id: string): Promise<HookRun | undefined> {
  const row = await db.selectFrom("hook_runs").selectAll().where("reconciliation_id", "=", id).executeTakeFirst();
  return row && { name: row.name, uid: row.uid, hasFailed: row.sealed_report !== null };
}

export async function getHookReport({ db, vault }: Reader, id: string): Promise<HookReport> {
  const row = await db.selectFrom("hook_runs").selectAll().where("reconciliation_id", "=", id).executeTakeFirst();
  if (!row?.sealed_report) throw new ApiError("not-found", "This is not a hook whose last run failed.");
  return vault.unseal(row.sealed_report) as HookReport;
}
