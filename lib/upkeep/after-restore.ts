import { sql } from "kysely";
import type { Logger } from "pino";
import { voidApprovals } from "../review/enforce";
import { appendAudit } from "../store/audit";
import { suspendShares } from "../store/shares";
import type { Store, Transaction } from "../store/store";
import { suspendTokens } from "../store/tokens";

const ASK_AGAIN = "The database was restored from a backup, so an earlier approval may have been used. Approve again.";

/**
 * Voids what may have been spent since the backup was taken, and says how many writes now need approving again.
 * The digest is no guard here: a write that was made and then undone by hand leaves the very plan that was approved.
 */
export async function afterRestore(transaction: Transaction): Promise<number> {
  const { db } = transaction;
  const voided = await voidApprovals(transaction, { event: "void", message: ASK_AGAIN });
  await db.deleteFrom("sessions").execute();
  // Nothing tells which of these were revoked after the backup was taken.
  await suspendTokens(transaction);
  await suspendShares(transaction);
  await appendAudit(transaction, {
    type: "restored",
    by: "driftgate restore",
    summary: "The database was restored from a backup",
    message:
      "What happened after the entry before this one is lost. Tokens and share links are suspended. " +
      `Approved changes now pending again: ${voided}.`,
  });
  return voided;
}

/** For a server that is starting, before anything can be written: pg_restore knows nothing of approvals. */
export async function noticeRestore(store: Store, log: Logger): Promise<void> {
  if (!store.replicas) return;
  const voided = await store.transaction(async (transaction) =>
    (await cameFromDump(transaction)) ? afterRestore(transaction) : undefined,
  );
  if (voided !== undefined)
    log.warn(
      { voided },
      "The database was restored from a dump, so its approvals are void, and its tokens and links suspended",
    );
}

const NAME = "written by";

/**
 * For PostgreSQL: whether the data has come out of a dump since the last call. One row holds the id of the transaction
 * that wrote it, which is also the row's own `xmin` until pg_restore writes it again in another.
 */
async function cameFromDump({ db }: Transaction): Promise<boolean> {
  const row = await db
    .selectFrom("singletons")
    .select(sql<boolean>`value = xmin::text`.as("original"))
    .where("name", "=", NAME)
    .executeTakeFirst();
  if (row?.original) return false;
  // `xmin` is the id's lower 32 bits.
  const value = sql<string>`(txid_current() % 4294967296)::text`;
  await db
    .insertInto("singletons")
    .values({ name: NAME, value })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }))
    .execute();
  return row !== undefined;
}
