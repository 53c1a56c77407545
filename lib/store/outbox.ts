import { nextId } from "./ids";
import type { Reader, Transaction } from "./store";
import type { Tables } from "./tables";

export type Letter = Tables["outbox"];

export async function post({ db }: Transaction, destination: string, notice: string): Promise<void> {
  const now = new Date().toISOString();
  await db
    .insertInto("outbox")
    .values({ id: nextId(), destination, notice, attempts: 0, created_at: now, due_at: now })
    .execute();
}

/** A destination's oldest letter. The others wait behind it, so they arrive in order. */
export function firstLetter({ db }: Reader, destination: string): Promise<Letter | undefined> {
  return db
    .selectFrom("outbox")
    .selectAll()
    .where("destination", "=", destination)
    .orderBy("id")
    .limit(1)
    .executeTakeFirst();
}

/** Counts an attempt and holds the letter until `dueAt`. False if another replica got there first. */
export async function claimLetter({ db }: Transaction, { id, attempts }: Letter, dueAt: Date): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("outbox")
    .set({ attempts: attempts + 1, due_at: dueAt.toISOString() })
    .where("id", "=", id)
    .where("attempts", "=", attempts)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

export async function putOff({ db }: Transaction, id: string, dueAt: Date): Promise<void> {
  await db.updateTable("outbox").set({ due_at: dueAt.toISOString() }).where("id", "=", id).execute();
}

export async function removeLetter({ db }: Transaction, id: string): Promise<void> {
  await db.deleteFrom("outbox").where("id", "=", id).execute();
}

/** Drops what waits for destinations that have left the configuration. */
export async function keepLettersFor({ db }: Transaction, destinations: string[]): Promise<void> {
  await db.deleteFrom("outbox").where("destination", "not in", destinations).execute();
}
