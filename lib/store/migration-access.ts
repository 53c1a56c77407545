import type { Kysely } from "kysely";
import type { Tables } from "./tables";

/** Sign-ins, removals, suspension, and which token made each link and gave each approval. Part of migration 0002. */
export async function trackAccess(untyped: Kysely<unknown>): Promise<void> {
  const db = untyped as Kysely<Tables>;
  const { schema } = db;
  const statements = [
    schema.alterTable("people").addColumn("signed_in_at", "text", (column) => column.notNull().defaultTo("")),
    schema.alterTable("tokens").addColumn("state", "text", (column) => column.notNull().defaultTo("active")),
    schema.alterTable("tokens").addColumn("maker", "text"),
    schema.alterTable("shares").addColumn("suspended", "integer", (column) => column.notNull().defaultTo(0)),
    schema.alterTable("shares").addColumn("token_id", "text"),
    schema
      .createTable("removals")
      .addColumn("person", "text", (column) => column.primaryKey().notNull())
      .addColumn("removed_at", "text", (column) => column.notNull()),
  ];
  for (const statement of statements) await statement.execute();
  await db.updateTable("people").set({ signed_in_at: new Date().toISOString() }).execute();

  const entries = db.selectFrom("history").select("via").limit(1);
  for (const { id } of await db.selectFrom("shares").select("id").execute()) {
    // A link and its entry are stored in one transaction, and ids follow the order of transactions.
    const entry = entries.where("type", "=", "shared").where("id", ">", id).orderBy("id");
    const token = tokenIn(await entry.executeTakeFirst());
    if (token) await db.updateTable("shares").set({ token_id: token }).where("id", "=", id).execute();
  }

  const open = db.selectFrom("reconciliations").where("open_for", "is not", null).where("votes", "<>", "[]");
  for (const { id, votes } of await open.select(["id", "votes"]).execute()) {
    const given = JSON.parse(votes ?? "[]") as { person: string; token?: string }[];
    const approvals = entries.where("reconciliation_id", "=", id).where("type", "in", ["approved", "overridden"]);
    for (const vote of given)
      vote.token = tokenIn(await approvals.where("person", "=", vote.person).orderBy("id", "desc").executeTakeFirst());
    await db
      .updateTable("reconciliations")
      .set({ votes: JSON.stringify(given) })
      .where("id", "=", id)
      .execute();
  }
}

/** The audit log's `via` is `token NAME (ID)`. */
function tokenIn(entry: { via: string | null } | undefined): string | undefined {
  return /^token .*\((\w+)\)$/s.exec(entry?.via ?? "")?.[1];
}
