import type { AuditEntry, AuditQuery, AuditType, Page } from "../model/records";
import type { Tables } from "./db/tables";
import { keyAfter, pageOf, REF_COLUMNS, refFrom, searching } from "./lists";
import { messageAsSeen } from "./scope";
import type { Reader } from "./store";

/** Newest first, unless `order` says otherwise. */
export async function listAudit(
  { db, grants }: Reader,
  query: AuditQuery & { reconciliation?: string },
  { without, order = "desc" }: { without?: AuditType[]; order?: "asc" | "desc" } = {},
): Promise<Page<AuditEntry>> {
  const { who, source, object, reconciliation, type = [], since, until, q, cursor } = query;
  let select = db
    .selectFrom("history")
    .leftJoin("reconciliations", "reconciliations.id", "history.reconciliation_id")
    .selectAll("history")
    .select([...REF_COLUMNS, "cluster", "verdict"]);
  if (without) select = select.where("type", "not in", without);
  if (who !== undefined) select = select.where((row) => row.or([row("actor", "=", who), row("person", "=", who)]));
  if (source !== undefined) select = select.where("history.source", "=", source);
  if (object !== undefined) select = select.where("history.object_id", "=", object);
  if (reconciliation !== undefined) select = select.where("reconciliation_id", "=", reconciliation);
  if (type.length > 0) select = select.where("type", "in", [...new Set(type)]);
  // Times compare as text, so they need the stored number of decimals.
  if (since) select = select.where("history.created_at", ">=", new Date(since).toISOString());
  if (until) select = select.where("history.created_at", "<", new Date(until).toISOString());
  if (q) select = select.where(searching("history", q));
  if (cursor) select = select.where("history.id", order === "desc" ? "<" : ">", keyAfter(query));
  const rows = await select
    .orderBy("history.id", order)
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
        person: row.person,
        via: row.via,
        comment: row.comment,
        summary: row.summary,
        message: row.message && messageAsSeen({ grants }, row.message),
        source: row.source,
        revisionId: row.revision_id || null,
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
