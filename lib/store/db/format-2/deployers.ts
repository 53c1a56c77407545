import { sql, SqliteAdapter, type Kysely } from "kysely";

/** What objects are counted and filtered by. Format 1 has no discovered sources, so there is nothing to fill in. */
export async function indexDeployers(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  // PostgreSQL limits the length of an index entry, and a manifest may give a namespace of any length.
  const unbounded = db.getExecutor().adapter instanceof SqliteAdapter ? ["namespace", "kind"] : [];
  const statements = [
    schema.alterTable("sources").addColumn("deployer", "text"),
    schema.alterTable("objects").addColumn("evidence", "text"),
    schema
      .createIndex("objects_by_evidence")
      .on("objects")
      .columns(["evidence", "verdict", "source", "cluster", ...unbounded])
      .where(sql.ref("evidence"), "is not", null),
  ];
  for (const statement of statements) await statement.execute();
}
