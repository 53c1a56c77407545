import type { Tables } from "./db/tables";
import { nextId } from "./ids";
import type { Reader, Transaction } from "./store";

/** How far a source's news has been told. */
export type Announced = Tables["announced"];

export type Letter = Tables["outbox"];

export async function allAnnounced({ db }: Reader): Promise<Map<string, Announced>> {
  return new Map((await db.selectFrom("announced").selectAll().execute()).map((row) => [row.source, row]));
}

export async function saveAnnounced({ db }: Transaction, row: Announced): Promise<void> {
  await db
    .insertInto("announced")
    .values(row)
    .onConflict((conflict) => conflict.column("source").doUpdateSet(row))
    .execute();
}

/** Whether some manifest of the source has no plan yet. */
export async function isPlanning({ db }: Reader, source: string): Promise<boolean> {
  const unplanned = db.selectFrom("objects").select("id").where("source", "=", source).where("result_hash", "is", null);
  return (await unplanned.where("requester", "is", null).limit(1).executeTakeFirst()) !== undefined;
}

/** The id of the source's latest history entry. */
export async function latestEntry({ db }: Reader, source: string): Promise<string> {
  const entries = db.selectFrom("history").select("id").where("source", "=", source);
  return (await entries.orderBy("id", "desc").limit(1).executeTakeFirst())?.id ?? "";
}

/**
 * The reconciliations that have entered `state` since that entry, and are still in it. A pending one that only
 * succeeds another is no news.
 */
export async function enteredSince(
  { db }: Reader,
  source: string,
  entryId: string,
  state: "pending" | "failed",
): Promise<string[]> {
  const rows = await db
    .selectFrom("history")
    .innerJoin("reconciliations as it", "it.id", "history.reconciliation_id")
    .select("it.id")
    .distinct()
    .where("history.source", "=", source)
    .where("history.id", ">", entryId)
    .where("history.type", "=", state === "pending" ? "opened" : "failed")
    .where("it.state", "=", state)
    .$if(state === "pending", (select) =>
      select.where((where) =>
        where.not(
          where.exists(
            where
              .selectFrom("reconciliations as earlier")
              .select("earlier.id")
              .whereRef("earlier.object_id", "=", "it.object_id")
              .whereRef("earlier.successor_id", "=", "it.id"),
          ),
        ),
      ),
    )
    .execute();
  return rows.map(({ id }) => id);
}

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
