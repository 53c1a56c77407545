import type { Kysely } from "kysely";

/** The repositories whose pull requests are followed, those pull requests, and each source's part in them. */
export async function followPullRequests({ schema }: Kysely<unknown>): Promise<void> {
  const statements = [
    schema
      .createTable("forges")
      .addColumn("repository", "text", (column) => column.primaryKey().notNull())
      .addColumn("body", "text", (column) => column.notNull()),
    schema
      .createTable("pulls")
      .addColumn("repository", "text", (column) => column.notNull())
      .addColumn("number", "integer", (column) => column.notNull())
      .addColumn("body", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("pulls_key", ["repository", "number"]),
    schema
      .createTable("pull_parts")
      .addColumn("repository", "text", (column) => column.notNull())
      .addColumn("number", "integer", (column) => column.notNull())
      .addColumn("source", "text", (column) => column.notNull().references("sources.name").onDelete("cascade"))
      .addColumn("body", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("pull_parts_key", ["repository", "number", "source"]),
  ];
  for (const statement of statements) await statement.execute();
}
