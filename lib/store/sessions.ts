import type { Reader, Transaction } from "./store";

export interface Session {
  idHash: string;
  person: string;
  createdAt: Date;
  expiresAt: Date;
}

/** Expired sessions go whenever one is added, which keeps the table small with no timer. */
export async function addSession(
  { db }: Transaction,
  { idHash, person, createdAt, expiresAt }: Session,
): Promise<void> {
  await db.deleteFrom("sessions").where("expires_at", "<=", createdAt.toISOString()).execute();
  await db
    .insertInto("sessions")
    .values({ id_hash: idHash, person, created_at: createdAt.toISOString(), expires_at: expiresAt.toISOString() })
    .execute();
}

/** Whose unexpired session has one of these hashes. */
export async function sessionHolder({ db }: Reader, hashes: string[]): Promise<string | undefined> {
  const row = await db
    .selectFrom("sessions")
    .select("person")
    .where("id_hash", "in", hashes)
    .where("expires_at", ">", new Date().toISOString())
    .executeTakeFirst();
  return row?.person;
}

export async function removeSession({ db }: Transaction, hashes: string[]): Promise<void> {
  await db.deleteFrom("sessions").where("id_hash", "in", hashes).execute();
}

/** Says how many were live. */
export async function removeSessionsOf({ db }: Transaction, person: string): Promise<number> {
  const rows = await db.deleteFrom("sessions").where("person", "=", person).returning("expires_at").execute();
  return rows.filter((row) => Date.parse(row.expires_at) > Date.now()).length;
}
