import { sql } from "kysely";
import type { DriftEnding, ReconciliationState } from "../model/records";
import { chunksOf } from "./db/bulk";
import type { Tables } from "./db/tables";
import type { Reader, Transaction } from "./store";

/** A notification that is owed a follow-up. */
export type Matter = Tables["matters"];

/** One of the objects that a notification is about. */
export interface Subject {
  id: string;
  /** Its part is over when its drift is. Any other object's is over when it needs nobody. */
  isDrift: boolean;
}

/** A revision's message stands for those of earlier revisions too, which then get no follow-up. */
export async function openMatter({ db }: Transaction, matter: Matter, subjects: readonly Subject[]): Promise<void> {
  const { source, event } = matter;
  if (event === "revision")
    await db
      .deleteFrom("matters")
      .where((row) => row.and({ source, event }))
      .execute();
  await db.insertInto("matters").values(matter).execute();
  for (const chunk of chunksOf(subjects)) {
    const rows = chunk.map(({ id, isDrift }) => ({ matter_id: matter.id, object_id: id, is_drift: Number(isDrift) }));
    await db.insertInto("matter_objects").values(rows).execute();
  }
}

/** Those of which nothing is left to act on, oldest first. A rejection settles an object too. */
export function settledMatters({ db }: Reader): Promise<Matter[]> {
  const isUnsettled = sql<boolean>`exists (select 1 from matter_objects as it
    join objects on objects.id = it.object_id
    where it.matter_id = matters.id
    and not exists (select 1 from reconciliations where open_for = it.object_id and state = 'rejected')
    and case when it.is_drift = 1
      then exists (select 1 from drifts where drifts.object_id = it.object_id and drifts.ended_at is null)
      else objects.verdict not in ('in-sync', 'orphaned', 'skipped') end)`;
  const isFailing = sql<boolean>`matters.event = 'source-failed'
    and exists (select 1 from sources where sources.name = matters.source and sources.last_error is not null)`;
  return db
    .selectFrom("matters")
    .selectAll()
    .where((where) => where.not(where.parens(where.or([isUnsettled, isFailing]))))
    .orderBy("id")
    .execute();
}

/** For each of a matter's objects: how its last drift ended, if it was about that, and its last review's state. */
export async function outcomesIn(
  { db }: Reader,
  matterId: string,
): Promise<{ ending: DriftEnding | null; state: ReconciliationState | null }[]> {
  return db
    .selectFrom("matter_objects as it")
    .select((row) => [
      row
        .selectFrom("drifts")
        .select("ending")
        .whereRef("drifts.object_id", "=", "it.object_id")
        .where("it.is_drift", "=", 1)
        .orderBy("ended_at", (order) => order.desc().nullsFirst())
        .limit(1)
        .as("ending"),
      row
        .selectFrom("reconciliations")
        .select("state")
        .whereRef("reconciliations.object_id", "=", "it.object_id")
        .orderBy("reconciliations.id", "desc")
        .limit(1)
        .as("state"),
    ])
    .where("matter_id", "=", matterId)
    .execute();
}

export async function removeMatter({ db }: Transaction, id: string): Promise<void> {
  await db.deleteFrom("matters").where("id", "=", id).execute();
}
