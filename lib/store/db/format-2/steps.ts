import type { Kysely } from "kysely";

/** Hooks, and how far each revision has got. */
export async function followSteps({ schema }: Kysely<unknown>): Promise<void> {
  const statements = [
    schema.alterTable("objects").addColumn("hook", "text"),
    schema.alterTable("reconciliations").addColumn("hook", "text"),
    schema.alterTable("reconciliations").addColumn("puts_back", "integer", (column) => column.notNull().defaultTo(0)),
    schema
      .createTable("progress")
      .addColumn("revision_id", "text", (column) =>
        column.primaryKey().notNull().references("revisions.id").onDelete("cascade"),
      )
      .addColumn("outcome", "text", (column) => column.notNull())
      .addColumn("alert", "text")
      .addColumn("announced", "text")
      .addColumn("updated_at", "text", (column) => column.notNull())
      .addColumn("memory", "text", (column) => column.notNull())
      .addColumn("handover", "text")
      .addColumn("steps", "text", (column) => column.notNull()),
    schema
      .createTable("hook_runs")
      .addColumn("reconciliation_id", "text", (column) =>
        column.primaryKey().notNull().references("reconciliations.id").onDelete("cascade"),
      )
      .addColumn("name", "text", (column) => column.notNull())
      .addColumn("uid", "text")
      .addColumn("sealed_report", "text"),
  ];
  for (const statement of statements) await statement.execute();
}
