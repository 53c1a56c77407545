import { ADMIN_TYPES, type EntryType, type HistoryEntry, type HistoryQuery, type Page } from "../api/contract";
import { REF_COLUMNS, refFrom, searching } from "./address";
import { appendAudit, auditRow, type AuditRecord } from "./audit";
import { chunksOf } from "./chunks";
import { keyAfter, pageOf } from "./paging";
import type { Reader, Transaction } from "./store";
import type { Tables } from "./tables";

export type Happening = AuditRecord & { type: EntryType };

/** Records what happened to each of these reconciliations. A write is put down to whoever last approved it. */
export async function appendHistory(
  { db, changed }: Transaction,
  ids: readonly string[],
  happening: Happening,
): Promise<void> {
  const isWrite = happening.type === "applied" || happening.type === "failed";
  for (const chunk of chunksOf(ids)) {
    const found = await db
      .selectFrom("reconciliations as it")
      .leftJoin("objects", "objects.id", "it.object_id")
      .select(["it.id as reconciliation_id", "it.object_id", "it.source", "it.summary", "it.search"])
      .select((row) => row.fn.coalesce("objects.revision_id", "it.revision_id").as("revision_id"))
      .$if(isWrite, (select) =>
        select.select((row) =>
          row
            .selectFrom("history")
            .select("actor")
            .whereRef("history.reconciliation_id", "=", "it.id")
            .where("type", "=", "approved")
            .orderBy("history.id", "desc")
            .limit(1)
            .as("approver"),
        ),
      )
      .where("it.id", "in", chunk)
      .execute();
    const rows = found.map(({ search, approver, ...subject }) =>
      auditRow({ ...happening, by: approver ?? happening.by }, subject, search),
    );
    await db.insertInto("history").values(rows).execute();
    changed.add("history");
  }
}

/** Records what happened to a source or a revision as a whole. */
export function appendSourceHistory(
  transaction: Transaction,
  { source, revisionId, summary }: { source: string; revisionId?: string | null; summary: string },
  happening: Happening,
): Promise<void> {
  return appendAudit(transaction, { ...happening, source, revisionId, summary });
}

/** Newest first. */
export async function listHistory({ db }: Reader, query: HistoryQuery): Promise<Page<HistoryEntry>> {
  const { source, object, reconciliation, type = [], q, cursor } = query;
  let select = db
    .selectFrom("history")
    .leftJoin("reconciliations", "reconciliations.id", "history.reconciliation_id")
    .selectAll("history")
    .select([...REF_COLUMNS, "cluster", "verdict"])
    .where("type", "not in", ADMIN_TYPES)
    .$narrowType<{ type: EntryType; source: string }>();
  if (source !== undefined) select = select.where("history.source", "=", source);
  if (object !== undefined) select = select.where("history.object_id", "=", object);
  if (reconciliation !== undefined) select = select.where("reconciliation_id", "=", reconciliation);
  if (type.length > 0) select = select.where("type", "in", [...new Set(type)]);
  if (q) select = select.where(searching("history", q));
  if (cursor) select = select.where("history.id", "<", keyAfter(query));
  const rows = await select
    .orderBy("history.id", "desc")
    .limit(query.limit + 1)
    .execute();

  return pageOf(
    rows,
    query,
    (row) => row.id,
    (row) => {
      // An entry about a reconciliation has all of that one's columns.
      const joined = row as unknown as Tables["reconciliations"];
      return {
        id: row.id,
        type: row.type,
        at: row.created_at,
        by: row.actor,
        comment: row.comment,
        summary: row.summary,
        message: row.message,
        source: row.source,
        revisionId: row.revision_id,
        reconciliationId: row.reconciliation_id,
        verdict: row.verdict,
        object:
          row.object_id === null || row.reconciliation_id === null
            ? null
            : { id: row.object_id, cluster: joined.cluster, ...refFrom(joined) },
      };
    },
  );
}
