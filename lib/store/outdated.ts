import { sql, type RawBuilder } from "kysely";
import type { Tables } from "./db/tables";
import { firstIdAt } from "./ids";
import type { Reader, Transaction } from "./store";
import { trimWaysBack } from "./ways-back";

interface Range {
  cutoff: string;
  /** The last id of the batch before. */
  after: string;
}

/** One kind of row that retention removes. `find` gives the next few ids in order. */
interface Outdated {
  name: string;
  find(reader: Reader, range: Range): Promise<string[]>;
  remove(transaction: Transaction, ids: string[]): Promise<void>;
}

const BATCH = 100;

/** A row made after the cutoff is never outdated, and ids sort by time, so newer rows are not even read. */
async function next(
  { db }: Reader,
  table: keyof Tables,
  { cutoff, after }: Range,
  condition: RawBuilder<unknown>,
): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`select it.id from ${sql.table(table)} as it
    where it.id > ${after} and it.id < ${firstIdAt(Date.parse(cutoff))} and ${condition}
    order by it.id limit ${BATCH}`.execute(db);
  return rows.map(({ id }) => id);
}

/** Those that were replaced, or whose source was deleted, before the cutoff, and that nothing alive refers to. */
const revisions: Outdated = {
  name: "revisions",
  find(reader, range) {
    // A revision among an object's submissions says who may not approve its change.
    const ended = sql`it.id not in (
        select revision_id from sources where revision_id is not null
        union select revision_id from shares where revision_id is not null
        union select revision_id from reconciliations where open_for is not null
        union select revision_id from objects
        union select submissions.revision_id from submissions join objects on objects.id = submissions.object_id)
      and (exists (select 1 from revisions as later
          where later.source = it.source and later.id > it.id and later.created_at < ${range.cutoff})
        or exists (select 1 from history as entry where entry.type = 'source-deleted'
          and entry.source = it.source and entry.id > it.id and entry.created_at < ${range.cutoff}))`;
    return next(reader, "revisions", range, ended);
  },
  async remove(transaction, ids) {
    const { db } = transaction;
    await db.deleteFrom("revision_members").where("revision_id", "in", ids).execute();
    await db.deleteFrom("submissions").where("revision_id", "in", ids).execute();
    await db.deleteFrom("revisions").where("id", "in", ids).execute();
    await trimWaysBack(transaction);
  },
};

/** The reconciliation `it` holds a tracked object's last entry of these types. */
function holdsLast(types: Tables["history"]["type"][]): RawBuilder<unknown> {
  return sql`exists (select 1 from history as entry join objects on objects.id = entry.object_id
    where entry.reconciliation_id = it.id and entry.type in (${sql.join(types)})
    and not exists (select 1 from history as later
      where later.object_id = entry.object_id and later.id > entry.id and later.type in (${sql.join(types)})))`;
}

/** Each goes with all its entries, or stays with them. A revision that is kept keeps its members. */
const reconciliations: Outdated = {
  name: "reconciliations",
  find(reader, range) {
    // The last write carries the rollout's health, and the last outcome bears on automatic approval.
    const closed = sql`it.open_for is null and it.updated_at < ${range.cutoff}
      and not exists (select 1 from revision_members where reconciliation_id = it.id)
      and not exists (select 1 from shares where reconciliation_id = it.id)
      and not exists (select 1 from history where reconciliation_id = it.id and history.created_at >= ${range.cutoff})
      and not ${holdsLast(["applied"])}
      and not ${holdsLast(["rejected", "applied", "resolved"])}`;
    return next(reader, "reconciliations", range, closed);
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

const drifts: Outdated = {
  name: "drifts",
  find: (reader, range) => next(reader, "drifts", range, sql`it.ended_at < ${range.cutoff}`),
  async remove({ db }, ids) {
    await db.deleteFrom("drifts").where("id", "in", ids).execute();
  },
};

/** Those about no reconciliation. */
const entries: Outdated = {
  name: "entries",
  find(reader, range) {
    // A rule's expiry would be recorded again if its entry went.
    const old = sql`it.created_at < ${range.cutoff} and it.reconciliation_id is null
      and it.type not in ('trimmed', 'rule-expired')
      and not exists (select 1 from drifts where drifts.id = it.drift_id)
      and not exists (select 1 from revisions where revisions.id = it.revision_id)`;
    return next(reader, "history", range, old);
  },
  async remove({ db }, ids) {
    await db.deleteFrom("history").where("id", "in", ids).execute();
  },
};

/** In this order, since each kind may hold on to the next. */
export const OUTDATED = [revisions, reconciliations, drifts, entries];
