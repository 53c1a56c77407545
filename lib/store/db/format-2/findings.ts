import type { Kysely } from "kysely";

/** New writers and their marks, changes that a rule hid, and keep rules that have ended. */
export async function rememberFindings({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable("writers")
    .addColumn("manager", "text", (column) => column.primaryKey().notNull())
    .addColumn("state", "text", (column) => column.notNull())
    .addColumn("marked_by", "text", (column) => column.notNull())
    .addColumn("marked_at", "text", (column) => column.notNull())
    .execute();
  await schema
    .createTable("writings")
    .addColumn("object_id", "text", (column) => column.notNull().references("objects.id").onDelete("cascade"))
    .addColumn("manager", "text", (column) => column.notNull())
    .addColumn("paths", "text", (column) => column.notNull())
    .addColumn("fields", "text", (column) => column.notNull())
    .addColumn("seen_at", "text")
    .addPrimaryKeyConstraint("writings_key", ["object_id", "manager"])
    .execute();
  await schema.createIndex("writings_by_manager").on("writings").columns(["manager", "seen_at"]).execute();
  await schema
    .createTable("hidden_changes")
    .addColumn("object_id", "text", (column) =>
      column.primaryKey().notNull().references("objects.id").onDelete("cascade"),
    )
    .addColumn("manifest_hash", "text", (column) => column.notNull())
    .addColumn("revision_id", "text", (column) => column.notNull())
    .addColumn("paths", "text", (column) => column.notNull())
    .execute();
  await schema.alterTable("sources").addColumn("ended_rules", "text").execute();
}
