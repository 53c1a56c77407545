import type { AuditType, Identity } from "../model/records";
import type { Tables } from "./db/tables";
import { nextId } from "./ids";
import type { Transaction } from "./store";

/** Who did something. Any `Identity` is one. A bare name is for what is no person, such as the configuration file. */
export type Actor =
  string | (Pick<Identity, "person" | "name"> & Partial<Pick<Identity, "via">> & { email?: string | null });

/** None of its texts may hold a token or a Secret value. */
export interface AuditRecord {
  type: AuditType;
  by?: Actor;
  comment?: string;
  message?: string | null;
}

type Row = Tables["history"];
type Subject = Pick<Row, "source" | "revision_id" | "reconciliation_id" | "object_id" | "summary">;

export function nameOf(actor: Actor): string {
  return typeof actor === "string" ? actor : actor.name;
}

export function auditRow({ type, by, comment, message }: AuditRecord, subject: Subject, address: string): Row {
  const actor = by === undefined ? null : nameOf(by);
  const { person = null, via } = typeof by === "object" ? by : {};
  return {
    id: nextId(),
    type,
    actor,
    person,
    via: via?.type === "token" ? `token ${via.name} (${via.id})` : (via?.type ?? null),
    comment: comment ?? null,
    message: message ?? null,
    created_at: new Date().toISOString(),
    search: [address, actor, subject.summary, comment, message].join("\n").toLowerCase(),
    ...subject,
  };
}

/** Records something that is about no reconciliation, in the transaction that does it. */
export async function appendAudit(
  { db, changed }: Transaction,
  record: AuditRecord & { summary: string; source?: string; revisionId?: string | null; objectId?: string },
): Promise<void> {
  const { summary, source = null, revisionId = null, objectId = null } = record;
  const subject = { source, revision_id: revisionId, reconciliation_id: null, object_id: objectId, summary };
  await db
    .insertInto("history")
    .values(auditRow(record, subject, source ?? ""))
    .execute();
  changed.add("history");
}
