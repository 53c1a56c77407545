import type { Kysely } from "kysely";

/** The notifications that are still owed a follow-up. */
export async function rememberMatters({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable("matters")
    .addColumn("id", "text", (column) => column.primaryKey().notNull())
    .addColumn("source", "text", (column) => column.notNull())
    .addColumn("event", "text", (column) => column.notNull())
    .addColumn("notice", "text", (column) => column.notNull())
    .execute();
  await schema
    .createTable("matter_objects")
    .addColumn("matter_id", "text", (column) => column.notNull().references("matters.id").onDelete("cascade"))
    .addColumn("object_id", "text", (column) => column.notNull())
    .addColumn("is_drift", "integer", (column) => column.notNull())
    .addPrimaryKeyConstraint("matter_objects_key", ["matter_id", "object_id"])
    .execute();
}
