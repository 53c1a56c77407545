import type { Reader } from "./store";

export interface Session {
  idHash: string;
  name: string;
  createdAt: Date;
  expiresAt: Date;
}

/** Expired sessions go whenever one is added, which keeps the table small with no timer. */
export async function addSession({ db }: Reader, { idHash, name, createdAt, expiresAt }: Session): Promise<void> {
  await db.deleteFrom("sessions").where("expires_at", "<=", createdAt.toISOString()).execute();
  await db
    .insertInto("sessions")
    .values({ id_hash: idHash, name, created_at: createdAt.toISOString(), expires_at: expiresAt.toISOString() })
    .execute();
}

export async function findSession({ db }: Reader, idHash: string, now: Date): Promise<{ name: string } | undefined> {
  return db
    .selectFrom("sessions")
    .select("name")
    .where("id_hash", "=", idHash)
    .where("expires_at", ">", now.toISOString())
    .executeTakeFirst();
}

export async function removeSession({ db }: Reader, idHash: string): Promise<void> {
  await db.deleteFrom("sessions").where("id_hash", "=", idHash).execute();
}
