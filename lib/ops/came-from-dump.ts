import { sql } from "kysely";
import type { Transaction } from "../store/store";

const NAME = "written by";

/**
 * For PostgreSQL: whether the data has come out of a dump since the last call. One row holds the id of the transaction
 * that wrote it, which is also the row's own `xmin` until pg_restore writes it again in another.
 */
export async function cameFromDump({ db }: Transaction): Promise<boolean> {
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
