import type { Kysely } from "kysely";

/** Each object's deployer, the Helm release that a revision is, and the way back to earlier revisions. */
export async function rememberReleases({ schema }: Kysely<unknown>): Promise<void> {
  const statements = [
    schema.alterTable("objects").addColumn("deployer", "text"),
    schema.alterTable("sources").addColumn("hold", "text"),
    schema.alterTable("revisions").addColumn("cautions", "text"),
    schema
      .createTable("releases")
      .addColumn("revision_id", "text", (column) =>
        column.primaryKey().notNull().references("revisions.id").onDelete("cascade"),
      )
      .addColumn("name", "text", (column) => column.notNull())
      .addColumn("namespace", "text", (column) => column.notNull())
      .addColumn("sealed_contents", "text"),
    schema
      .createTable("ways_back")
      .addColumn("revision_id", "text", (column) => column.primaryKey().notNull())
      .addColumn("source", "text", (column) => column.notNull())
      .addColumn("changes", "text", (column) => column.notNull()),
    schema.createIndex("ways_back_by_source").on("ways_back").columns(["source", "revision_id"]),
  ];
  for (const statement of statements) await statement.execute();
}
