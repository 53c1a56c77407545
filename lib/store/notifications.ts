import type { ObjectRef } from "../manifest/identity";
import { parseJson } from "../manifest/json-text";
import type { Plan, Verdict } from "../plan/types";
import { pausedChunksOf } from "./db/bulk";
import type { Tables } from "./db/tables";
import { nextId } from "./ids";
import { REF_COLUMNS, refFrom } from "./lists";
import type { Reader, Transaction } from "./store";

/** How far a source's news has been told. */
export type Announced = Tables["announced"];

export type Letter = Tables["outbox"];

/** An object that there is news of. `id` is its open reconciliation's. */
export interface Entered {
  id: string | null;
  objectId: string;
}

export interface PlannedObject {
  id: string;
  ref: ObjectRef;
  requester: string | null;
  plan: Plan;
}

const PLANS_A_READ = 50;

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
): Promise<Entered[]> {
  return db
    .selectFrom("history")
    .innerJoin("reconciliations as it", "it.id", "history.reconciliation_id")
    .select(["it.id", "it.object_id as objectId"])
    .distinct()
    .where("history.source", "=", source)
    .where("history.id", ">", entryId)
    .where("history.type", "=", state === "pending" ? "opened" : "failed")
    .where("it.state", "=", state)
    .where("it.hook", "is", null)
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
}

/** The objects with drift that was first seen between two entries, and still lasts. */
export async function driftedBetween({ db }: Reader, source: string, after: string, until: string): Promise<Entered[]> {
  return db
    .selectFrom("drifts")
    .leftJoin("reconciliations", "reconciliations.open_for", "drifts.object_id")
    .select(["reconciliations.id", "drifts.object_id as objectId"])
    .distinct()
    .where("drifts.source", "=", source)
    .where("drifts.id", ">", after)
    .where("drifts.id", "<=", until)
    .where("drifts.ended_at", "is", null)
    .execute();
}

/** The source's objects that have one of these verdicts, but neither drift nor a review, which are news of their own. */
export function unreviewedWith({ db }: Reader, source: string, verdicts: readonly Verdict[]): Promise<Entered[]> {
  const drifts = db.selectFrom("drifts").select("object_id").where("ended_at", "is", null);
  return db
    .selectFrom("objects")
    .leftJoin("reconciliations", "reconciliations.open_for", "objects.id")
    .select(["reconciliations.id", "objects.id as objectId"])
    .where("objects.source", "=", source)
    .where("objects.verdict", "in", verdicts)
    .where("objects.hook", "is", null)
    .where("reconciliations.id", "is", null)
    .where("objects.id", "not in", drifts)
    .execute();
}

/** A few at a time. */
export async function* plansOfObjects({ db }: Reader, ids: readonly string[]): AsyncGenerator<PlannedObject[]> {
  for await (const chunk of pausedChunksOf(ids, PLANS_A_READ)) {
    const some = db
      .selectFrom("objects")
      .select(["id", "requester", "plan", ...REF_COLUMNS])
      .where("id", "in", chunk);
    yield (await some.execute()).map((row) => ({
      id: row.id,
      ref: refFrom(row),
      requester: row.requester,
      plan: parseJson(row.plan) as unknown as Plan,
    }));
  }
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
