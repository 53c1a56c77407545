import {
  ADMIN_TYPES,
  historyEntrySchema,
  type EntryType,
  type HistoryEntry,
  type HistoryQuery,
  type Page,
} from "../model/records";
import { listOf } from "../text/wording";
import { votesIn } from "./approvals";
import { appendAudit, auditRow, listAudit, type AuditOptions, type AuditRecord } from "./audit";
import { chunksOf } from "./db/bulk";
import type { Reader, Transaction } from "./store";

export interface Happening extends AuditRecord {
  type: EntryType;
  /** Goes before the plan's summary. */
  preface?: string;
}

/** Records what happened to each of these reconciliations. A write is put down to its approvers. */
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
      .select("it.votes")
      .where("it.id", "in", chunk)
      .execute();
    const rows = found.map(({ search, votes, summary, ...subject }) =>
      auditRow(
        isWrite ? { ...happening, by: approversIn(votes) } : happening,
        { ...subject, summary: (happening.preface ?? "") + summary },
        search,
      ),
    );
    await db.insertInto("history").values(rows).execute();
    changed.add("history");
  }
}

/** Records what happened to a source or a revision as a whole. */
export function appendSourceHistory(
  transaction: Transaction,
  { source, revisionId, summary }: { source: string; revisionId?: string | null; summary: string },
  happening: Happening & { messageWithValues?: string },
): Promise<void> {
  return appendAudit(transaction, { ...happening, source, revisionId, summary });
}

function approversIn(column: string | null): string | undefined {
  const names = votesIn(column).map(({ name, waives }) => (waives.length > 0 ? `${name} (override)` : name));
  return listOf(names, Infinity) || undefined;
}

/** The part of the audit log that is about sources and objects, newest first. */
export async function listHistory(
  reader: Reader,
  query: HistoryQuery,
  options?: Pick<AuditOptions, "withValues">,
): Promise<Page<HistoryEntry>> {
  const page = await listAudit(reader, query, { ...options, without: ADMIN_TYPES });
  return { ...page, items: page.items.map((entry) => historyEntrySchema.parse(entry)) };
}
