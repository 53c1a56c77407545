import { sql, type Kysely } from "kysely";

const REQUIRED = [
  ...["object_id", "source", "cluster", "api_group", "api_version", "kind", "namespace", "name"],
  ...["first_seen_at", "manifest_hash", "live_hash", "path"],
];
const OPTIONAL = ["manager", "impact", "ended_at", "ending", "ended_by"];

/** The table of drift, and what a reconciliation remembers of earlier rejections. */
export async function rememberDrift(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  let table = schema.createTable("drifts").addColumn("id", "text", (column) => column.primaryKey().notNull());
  for (const name of ["began_unseen", "gravity"]) table = table.addColumn(name, "integer", (it) => it.notNull());
  for (const name of REQUIRED) table = table.addColumn(name, "text", (it) => it.notNull());
  for (const name of OPTIONAL) table = table.addColumn(name, "text");

  const statements = [
    table,
    schema.createIndex("drifts_by_object").on("drifts").columns(["object_id", "ended_at"]),
    schema.createIndex("drifts_by_source").on("drifts").columns(["source", "id"]),
    // These three give what is open: the oldest first, the gravest first, and by writer.
    schema.createIndex("drifts_by_end").on("drifts").columns(["ended_at", "id"]),
    schema.createIndex("drifts_by_gravity").on("drifts").columns(["ended_at", "gravity", "id"]),
    schema.createIndex("drifts_by_manager").on("drifts").columns(["ended_at", "manager", "object_id"]),
    schema.alterTable("history").addColumn("drift_id", "text"),
    schema.alterTable("reconciliations").addColumn("rejections", "text"),
  ];
  for (const statement of statements) await statement.execute();
  // Drift is recorded as a plan is stored, and an unchanged plan is not stored again.
  await sql`update objects set result_hash = '' where result_hash is not null and verdict <> 'in-sync'`.execute(db);
}
