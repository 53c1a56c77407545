import { sql, type Expression } from "kysely";
import { MASKED } from "../manifest/secret";
import {
  ADMIN_TYPES,
  ENTRY_TYPES,
  type AuditEntry,
  type AuditQuery,
  type AuditType,
  type Identity,
  type Page,
} from "../model/records";
import type { AddressColumns, Tables } from "./db/tables";
import { nextId } from "./ids";
import { readPage, REF_COLUMNS, refFrom, searching } from "./lists";
import { secretValues } from "./value-traces";
import { messageAsSeen } from "./as-seen";
import type { Reader, Transaction } from "./store";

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

export interface AuditOptions {
  without?: AuditType[];
  order?: "asc" | "desc";
  /** Whether the reader may see a source's inline Helm values. */
  withValues?: boolean;
}

const ADDRESS = ["cluster", ...REF_COLUMNS] as const;
const JSON_LITERAL = /"(?:[^"\\]|\\.)*"|(?<=[ :,[])-?\d[\d.e+-]*/g;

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
  { db, vault, changed }: Transaction,
  record: AuditRecord & {
    summary: string;
    source?: string;
    revisionId?: string | null;
    objectId?: string;
    /** Takes the place of `message` for a reader `withValues`. It is stored encrypted, and is not searched. */
    messageWithValues?: string;
  },
): Promise<void> {
  const { summary, source = null, revisionId = null, objectId = null, messageWithValues } = record;
  const sealed = messageWithValues === undefined ? null : vault.seal([messageWithValues]);
  const subject = { source, revision_id: revisionId, reconciliation_id: null, object_id: objectId, summary };
  await db
    .insertInto("history")
    .values({ ...auditRow(record, subject, source ?? ""), sealed_message: sealed })
    .execute();
  changed.add("history");
}

/** An entry cannot be changed, so a value that has reached a Secret since is masked as the entry is read. */
function withoutValues(message: string, secrets: readonly string[]): string {
  const literals = new Set(secrets.flatMap((text) => [text, JSON.stringify(text)]));
  return message.replace(JSON_LITERAL, (literal) => (literals.has(literal) ? MASKED : literal));
}

/** "override" finds the type `overridden`, and "token" finds `token-created`. */
function isOfTypeNamed(word: string): Expression<unknown> {
  const stem = `-${word.replace(/(?<=...)e$/, "")}`;
  const types = [...ENTRY_TYPES, ...ADMIN_TYPES].filter((type) => `-${type}`.includes(stem));
  return sql`history.type in (${sql.join(["", ...types])})`;
}

/** Everyone who has an entry, by one of the names that they have had. */
export async function listAuditUsers({ db }: Reader): Promise<{ items: { person: string; name: string }[] }> {
  const items = await db
    .selectFrom("history")
    .select(["person", db.fn.max("actor").as("name")])
    .where("person", "is not", null)
    .groupBy("person")
    .orderBy("name")
    .$narrowType<{ person: string; name: string }>()
    .execute();
  return { items };
}

/** Newest first, unless `order` says otherwise. */
export async function listAudit(
  reader: Reader,
  query: AuditQuery & { reconciliation?: string },
  { without, order = "desc", withValues }: AuditOptions = {},
): Promise<Page<AuditEntry>> {
  const { db, vault, grants } = reader;
  const { who, source, object, reconciliation, type = [], since, until, q } = query;
  let select = db
    .selectFrom("history")
    .leftJoin("reconciliations", "reconciliations.id", "history.reconciliation_id")
    .leftJoin("drifts", "drifts.id", "history.drift_id")
    .selectAll("history")
    .select("verdict")
    .select(({ fn }) => ADDRESS.map((name) => fn.coalesce(`reconciliations.${name}`, `drifts.${name}`).as(name)));
  if (without) select = select.where("type", "not in", without);
  if (who !== undefined) select = select.where((row) => row.or([row("actor", "=", who), row("person", "=", who)]));
  if (source !== undefined) select = select.where("history.source", "=", source);
  if (object !== undefined) select = select.where("history.object_id", "=", object);
  if (reconciliation !== undefined) select = select.where("reconciliation_id", "=", reconciliation);
  if (type.length > 0) select = select.where("type", "in", [...new Set(type)]);
  // Times compare as text, so they need the stored number of decimals.
  if (since) select = select.where("history.created_at", ">=", new Date(since).toISOString());
  if (until) select = select.where("history.created_at", "<", new Date(until).toISOString());
  if (q) select = select.where(searching("history", q, isOfTypeNamed));
  const secretsOf = withValues ? await secretValues(reader) : undefined;
  return readPage(select, query, ["history.id", order], (row) => {
    // An entry about a reconciliation, or about drift, has that one's whole address.
    const joined = row as unknown as AddressColumns;
    const message =
      secretsOf && row.sealed_message
        ? withoutValues((vault.unseal(row.sealed_message) as [string])[0], secretsOf(row.source))
        : row.message;
    return {
      id: row.id,
      type: row.type,
      at: row.created_at,
      by: row.actor,
      person: row.person,
      via: row.via,
      comment: row.comment,
      summary: row.summary,
      message: message && messageAsSeen({ grants }, message),
      source: row.source,
      revisionId: row.revision_id || null,
      reconciliationId: row.reconciliation_id,
      verdict: row.verdict,
      object:
        row.object_id === null || row.cluster === null
          ? null
          : { id: row.object_id, cluster: joined.cluster, ...refFrom(joined) },
    };
  });
}
