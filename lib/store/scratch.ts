import { randomBytes } from "node:crypto";
import { Kysely } from "kysely";
import { chunksOf } from "./chunks";
import { migrate } from "./migrations";
import { openMemorySqlite } from "./sqlite";
import { Store, type Reader } from "./store";
import type { Tables } from "./tables";
import { Vault } from "./vault";

/** A store that is gone once it is closed. */
export async function openScratchStore(vault: Vault = new Vault(randomBytes(32).toString("hex"))): Promise<Store> {
  const db = new Kysely<Tables>({ dialect: openMemorySqlite() });
  await migrate(db);
  return new Store(db, vault);
}

/** The two must share a vault. */
export async function copyObjects(from: Reader, to: Reader, ids: readonly string[]): Promise<void> {
  for (const chunk of chunksOf(ids)) {
    const rows = await from.db.selectFrom("objects").selectAll().where("id", "in", chunk).execute();
    const unplanned = rows.map((row) => ({ ...row, result_hash: null }));
    if (rows.length > 0) await to.db.insertInto("objects").values(unplanned).execute();
  }
}

export async function countPlanned({ db }: Reader): Promise<number> {
  const planned = db.selectFrom("objects").select(db.fn.countAll().as("count")).where("result_hash", "is not", null);
  return Number((await planned.executeTakeFirstOrThrow()).count);
}

/** In the order of the list of objects. */
export async function idsOutOfSync({ db }: Reader): Promise<string[]> {
  const rows = await db
    .selectFrom("objects")
    .select("id")
    .where("verdict", "!=", "in-sync")
    .orderBy("sort_key")
    .execute();
  return rows.map(({ id }) => id);
}
