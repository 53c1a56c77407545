import type { SelectQueryBuilder } from "kysely";
import { firstIdAt } from "./ids";
import type { Reader, Transaction } from "./store";
import type { Tables } from "./tables";

/** One kind of row that retention removes. `find` gives the next few ids in order, after the one given. */
export interface Outdated {
  name: string;
  find(reader: Reader, cutoff: string, after: string): Promise<string[]>;
  remove(transaction: Transaction, ids: string[]): Promise<void>;
}

const BATCH = 100;

/** A row made after the cutoff is never outdated, and ids sort by time, so newer rows are not even read. */
async function next<Db, Table extends keyof Db>(
  select: SelectQueryBuilder<Db, Table, object>,
  cutoff: string,
  after: string,
): Promise<string[]> {
  const rows = await (select as unknown as SelectQueryBuilder<{ it: { id: string } }, "it", object>)
    .select("it.id")
    .where("it.id", ">", after)
    .where("it.id", "<", firstIdAt(Date.parse(cutoff)))
    .orderBy("it.id")
    .limit(BATCH)
    .execute();
  return rows.map(({ id }) => id);
}

/** Those that were replaced, or whose source was deleted, before the cutoff, and that nothing alive refers to. */
const revisions: Outdated = {
  name: "revisions",
  find({ db }, cutoff, after) {
    const tracked = db.selectFrom("objects");
    const holders = [
      db.selectFrom("sources").select("revision_id").where("revision_id", "is not", null),
      db.selectFrom("shares").select("revision_id").where("revision_id", "is not", null),
      db.selectFrom("reconciliations").select("revision_id").where("open_for", "is not", null),
      tracked.select("revision_id"),
      // Who submitted a change decides who may approve it.
      db.selectFrom("submissions").select("revision_id").where("object_id", "in", tracked.select("id")),
    ];
    const ended = db
      .selectFrom("revisions as it")
      .where(({ and, or, exists, selectFrom, eb }) =>
        and([
          ...holders.map((holder) => eb("it.id", "not in", holder.$castTo<{ revision_id: string }>())),
          or([
            exists(
              selectFrom("revisions as later")
                .select("later.id")
                .whereRef("later.source", "=", "it.source")
                .whereRef("later.id", ">", "it.id")
                .where("later.created_at", "<", cutoff),
            ),
            exists(
              selectFrom("history")
                .select("history.id")
                .where("history.type", "=", "source-deleted")
                .whereRef("history.source", "=", "it.source")
                .whereRef("history.id", ">", "it.id")
                .where("history.created_at", "<", cutoff),
            ),
          ]),
        ]),
      );
    return next(ended, cutoff, after);
  },
  async remove({ db }, ids) {
    await db.deleteFrom("revision_members").where("revision_id", "in", ids).execute();
    await db.deleteFrom("submissions").where("revision_id", "in", ids).execute();
    await db.deleteFrom("revisions").where("id", "in", ids).execute();
  },
};

/** Each goes with all its entries, or stays with them. A revision that is kept keeps its members. */
const reconciliations: Outdated = {
  name: "reconciliations",
  find({ db }, cutoff, after) {
    const closed = db
      .selectFrom("reconciliations as it")
      .where("it.open_for", "is", null)
      .where("it.updated_at", "<", cutoff)
      .where(({ and, not, exists, selectFrom }) => {
        const about = (table: "history" | "shares" | "revision_members") =>
          selectFrom(`${table} as other` as "history as other")
            .select("other.reconciliation_id")
            .whereRef("other.reconciliation_id", "=", "it.id");
        /** It holds a tracked object's last entry of these types. */
        const holdsLast = (...types: Tables["history"]["type"][]) =>
          about("history")
            .innerJoin("objects", "objects.id", "other.object_id")
            .where("other.type", "in", types)
            .where((row) =>
              row.not(
                row.exists(
                  row
                    .selectFrom("history as later")
                    .select("later.id")
                    .whereRef("later.object_id", "=", "other.object_id")
                    .whereRef("later.id", ">", "other.id")
                    .where("later.type", "in", types),
                ),
              ),
            );
        const reasons = [
          about("revision_members"),
          about("shares"),
          about("history").where("other.created_at", ">=", cutoff),
          // The last write carries the rollout's health, and the last outcome bears on automatic approval.
          holdsLast("applied"),
          holdsLast("rejected", "applied", "resolved"),
        ];
        return and(reasons.map((reason) => not(exists(reason))));
      });
    return next(closed, cutoff, after);
  },
  async remove({ db }, ids) {
    const objects = db.selectFrom("reconciliations").select("object_id").where("id", "in", ids);
    await db
      .updateTable("reconciliations")
      .set({ successor_id: null })
      .where("object_id", "in", objects)
      .where("successor_id", "in", ids)
      .execute();
    await db.deleteFrom("history").where("reconciliation_id", "in", ids).execute();
    await db.deleteFrom("reconciliations").where("id", "in", ids).execute();
  },
};

/** Those about no reconciliation. */
const entries: Outdated = {
  name: "entries",
  find({ db }, cutoff, after) {
    const old = db
      .selectFrom("history as it")
      .where("it.created_at", "<", cutoff)
      .where("it.reconciliation_id", "is", null)
      // A rule's expiry would be recorded again if its entry went.
      .where("it.type", "not in", ["trimmed", "rule-expired"])
      .where(({ not, exists, selectFrom }) =>
        not(exists(selectFrom("revisions").select("revisions.id").whereRef("revisions.id", "=", "it.revision_id"))),
      );
    return next(old, cutoff, after);
  },
  async remove({ db }, ids) {
    await db.deleteFrom("history").where("id", "in", ids).execute();
  },
};

/** In this order, since each kind may hold on to the next. */
export const OUTDATED = [revisions, reconciliations, entries];
