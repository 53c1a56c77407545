import { Migrator, sql, SqliteAdapter, type CreateTableBuilder, type Kysely, type Migration } from "kysely";
import { addSafeguards } from "./migration-0002";
import type { Tables } from "./tables";

const ADDRESS = "source revision_id cluster api_group api_version kind namespace name search requester?";
const FACETS = ["cluster", "source", "namespace", "kind", "verdict"];
const SEARCHED = ["api_group", "name", "search"];
const UNBOUNDED = ["namespace", "kind", ...SEARCHED];

/** Adds text columns, named as in TypeScript: one that ends in `?` may be null. */
function texts(names: string): (table: CreateTableBuilder<string>) => CreateTableBuilder<string> {
  return (table) =>
    names
      .split(" ")
      .reduce(
        (built, name) =>
          name.endsWith("?")
            ? built.addColumn(name.slice(0, -1), "text")
            : built.addColumn(name, "text", (column) => column.notNull()),
        table,
      );
}

async function createTables(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  const table = (name: string, key: string): CreateTableBuilder<string> =>
    schema.createTable(name).addColumn(key, "text", (column) => column.primaryKey().notNull());
  // PostgreSQL refuses an index entry of over 2,700 bytes, and a manifest may give a name of any length.
  const onSqlite = db.getExecutor().adapter instanceof SqliteAdapter;
  const indexable = (columns: string[]): string[] => columns.filter((name) => onSqlite || !UNBOUNDED.includes(name));
  const byName = schema.createIndex("objects_by_name").on("objects");

  // Large columns come last, where SQLite need not read them to serve a list.
  const statements = [
    table("key_checks", "fingerprint"),
    table("singletons", "name").$call(texts("value")),
    table("calls", "id")
      .addColumn("sent_at", "timestamptz", (column) => column.notNull())
      .$call(texts("role taken_by? sealed_request sealed_answer?")),
    table("clusters", "name").$call(texts("problem?")),
    table("sources", "name").$call(
      texts("cluster namespace? settings revision_id? checked_at? last_error? inputs_hash? sealed_values?"),
    ),
    table("revisions", "id").$call(
      texts("source cluster content_hash origin submitter? created_by created_at standing?"),
    ),
    table("objects", "id")
      .$call(texts(`${ADDRESS} sort_key claim? verdict summary note? file? planned_at tracked_uid? orphaned_at?`))
      .$call(texts("result_hash? manifest_hash previous_hash? finished_hash? plan sealed_manifest sealed_previous?")),
    table("reconciliations", "id")
      .addColumn("verified", "integer", (column) => column.notNull())
      .addColumn("frozen", "integer", (column) => column.notNull())
      .addColumn("open_for", "text", (column) => column.unique())
      .$call(texts(`${ADDRESS} object_id state digest basis verdict summary successor_id? message?`))
      .$call(texts("judge_at? votes? approval? outcome?"))
      .$call(texts("created_at updated_at checked_at? impacts change digest_parts plan sealed_intent?")),
    schema
      .createTable("submissions")
      .addColumn("object_id", "text", (column) => column.notNull().references("objects.id").onDelete("cascade"))
      .addColumn("revision_id", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("submissions_key", ["object_id", "revision_id"]),
    table("declarations", "name").$call(texts("value")),
    schema
      .createTable("revision_members")
      .addColumn("revision_id", "text", (column) => column.notNull())
      .addColumn("reconciliation_id", "text", (column) => column.notNull().references("reconciliations.id"))
      .addColumn("joined", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("revision_members_key", ["revision_id", "reconciliation_id"]),
    table("history", "id")
      .addColumn("reconciliation_id", "text", (column) => column.references("reconciliations.id"))
      .$call(
        texts("type source? revision_id? object_id? actor? person? via? created_at search summary comment? message?"),
      ),
    table("shares", "id")
      .addColumn("token_hash", "text", (column) => column.notNull().unique())
      .$call(texts("source reconciliation_id? revision_id? title person grants created_by created_at expires_at")),
    table("people", "person").$call(texts("issuer subject name email? group_names")),
    table("sessions", "id_hash").$call(texts("person created_at expires_at")),
    table("tokens", "id")
      .addColumn("token_hash", "text", (column) => column.notNull().unique())
      .$call(texts("name person given created_by created_at expires_at last_used_at?")),
    table("failed_attempts", "id").$call(texts("address created_at")),
    table("previews", "id")
      .$call(texts("source expires_at body"))
      .addColumn("size", "integer", (column) => column.notNull()),
    table("announced", "source")
      .addColumn("differing", "integer", (column) => column.notNull())
      .addColumn("failing", "integer", (column) => column.notNull())
      .$call(texts("revision_id? entry_id quiet_until")),
    table("fights", "id")
      .addColumn("relapses", "integer", (column) => column.notNull())
      .$call(texts("fight source cluster api_group api_version kind namespace name type state due_at"))
      .$call(texts("paths finding trails")),
    schema.createIndex("fights_by_time").on("fights").column("due_at"),
    schema.createIndex("fights_by_state").on("fights").columns(["state", "cluster"]),
    table("outbox", "id")
      .addColumn("attempts", "integer", (column) => column.notNull())
      .$call(texts("destination created_at due_at notice")),
    // With the filters' columns, so that a list reads only the rows that it shows.
    schema
      .createIndex("objects_in_order")
      .on("objects")
      .columns(indexable(["sort_key", ...FACETS, ...SEARCHED])),
    schema.createIndex("objects_in_order_by_source").on("objects").columns(["source", "sort_key", "verdict"]),
    schema.createIndex("objects_in_order_by_cluster").on("objects").columns(["cluster", "sort_key"]),
    // Holds all that a revision's counts and flags read.
    schema
      .createIndex("objects_by_verdict")
      .on("objects")
      .columns(indexable(["source", "verdict", "namespace", "claim"])),
    // Without `sort_key`, SQLite would rather read a whole source in order than sort the few rows of one name.
    onSqlite ? byName.columns(["name", "source", "sort_key"]) : byName.using("hash").column("name"),
    schema.createIndex("reconciliations_by_state").on("reconciliations").columns(["state", "id"]),
    schema
      .createIndex("reconciliations_by_requester")
      .on("reconciliations")
      .columns(["state", "requester", "id"])
      .where(sql.ref("requester"), "is not", null),
    schema.createIndex("reconciliations_to_judge").on("reconciliations").columns(["state", "judge_at"]),
    schema.createIndex("reconciliations_by_object").on("reconciliations").columns(["object_id", "state", "id"]),
    // These two hold every column that a filter reads, so that counting never touches a row.
    schema
      .createIndex("objects_by_facets")
      .on("objects")
      .columns(indexable([...FACETS, ...SEARCHED])),
    // No query filters by `verified`. Were `cluster` first, SQLite would search a cluster's whole past for what is open.
    schema
      .createIndex("reconciliations_by_facets")
      .on("reconciliations")
      .columns(indexable(["verified", ...FACETS, "state", ...SEARCHED])),
    schema.createIndex("revision_members_by_member").on("revision_members").column("reconciliation_id"),
    schema.createIndex("revisions_by_source").on("revisions").columns(["source", "id"]),
    ...["reconciliation_id", "object_id", "source", "type"].map((column) =>
      schema.createIndex(`history_by_${column}`).on("history").columns([column, "id"]),
    ),
  ];
  for (const statement of statements) await statement.execute();
  await sql`insert into singletons values ('clock', '0')`.execute(db);
  await keepAppendOnly(db);
}

/** Append only: a database remembers these names. */
const MIGRATIONS: Record<string, Migration> = {
  "0001-tables": { up: createTables },
  "0002-safeguards": { up: addSafeguards },
};

/** Takes the names of the migrations that a database has had. */
export function refuseNewer(executed: readonly string[]): void {
  const unknown = executed.find((name) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown === undefined) return;
  throw new Error(
    `A newer Driftgate wrote this database (it has the migration ${unknown}), so it was left untouched. ` +
      "Run that version, or restore a backup from before the upgrade.",
  );
}

export async function migrate(db: Kysely<Tables>): Promise<void> {
  const provider = { getMigrations: () => Promise.resolve(MIGRATIONS) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error instanceof Error) {
    // Kysely stops at a migration that it does not know, before it changes anything.
    const executed = await sql<{ name: string }>`select name from kysely_migration`.execute(db).catch(() => undefined);
    refuseNewer(executed?.rows.map(({ name }) => name) ?? []);
    throw new Error(`The database could not be migrated: ${error.message}`, { cause: error });
  }
}

const REFUSAL = "The audit log is append-only";

/** A `trimmed` entry, whose message is a time, releases what came before that time. It is itself never released. */
const KEPT = `old.type = 'trimmed'
  or not exists (select 1 from history trim_entry where trim_entry.type = 'trimmed' and trim_entry.message > old.created_at)`;

const SQLITE = [
  `create trigger history_no_update before update on history begin select raise(abort, '${REFUSAL}'); end`,
  `create trigger history_no_delete before delete on history when ${KEPT} begin select raise(abort, '${REFUSAL}'); end`,
];

const POSTGRES = [
  `create function history_guard() returns trigger language plpgsql as $$ begin
    if tg_op <> 'DELETE' then raise exception '${REFUSAL}'; end if;
    if ${KEPT} then raise exception '${REFUSAL}'; end if;
    return old;
  end $$`,
  "create trigger history_no_change before update or delete on history for each row execute function history_guard()",
  "create trigger history_no_truncate before truncate on history execute function history_guard()",
];

/** Makes the database refuse to change an audit entry, and to delete one unless the log itself says that it was. */
async function keepAppendOnly(db: Kysely<unknown>): Promise<void> {
  const statements = db.getExecutor().adapter instanceof SqliteAdapter ? SQLITE : POSTGRES;
  for (const statement of statements) await sql.raw(statement).execute(db);
}
