import type { Reader, Transaction } from "./store";
import type { Tables } from "./tables";

/** How far a source's news has been told. */
export type Announced = Tables["announced"];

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
