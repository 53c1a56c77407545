import { sql, type Kysely } from "kysely";
import { listAt, omit, textAt, type JsonObject } from "../../manifest/json";
import { parseJson, printJson } from "../../manifest/json-text";
import { indexDeployers } from "./format-2/deployers";
import { rememberDrift } from "./format-2/drifts";
import { rememberMatters } from "./format-2/matters";
import { rememberFindings } from "./format-2/findings";
import { followPullRequests } from "./format-2/pull-requests";
import { rememberReleases } from "./format-2/releases";
import { followSteps } from "./format-2/steps";
import type { Tables } from "./tables";

const STEPS: ((db: Kysely<unknown>) => Promise<void>)[] = [
  rememberClusters,
  expireGateRules,
  traceSubmitters,
  watchForQuiet,
  trackAccess,
  rememberReleases,
  traceDerivedObjects,
  rememberFindings,
  rememberDrift,
  rememberMatters,
  indexDeployers,
  followSteps,
  followPullRequests,
  traceInlineValues,
];

/** From format 1 to format 2. */
export async function addSafeguards(db: Kysely<unknown>): Promise<void> {
  for (const step of STEPS) await step(db);
}

/** Sign-ins, removals, suspension, and which token made each link and gave each approval. Part of migration 0002. */
async function trackAccess(untyped: Kysely<unknown>): Promise<void> {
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

async function rememberClusters(db: Kysely<unknown>): Promise<void> {
  for (const column of ["uid", "fingerprint", "first_fingerprint", "unconfirmed", "announced"])
    await db.schema.alterTable("clusters").addColumn(column, "text").execute();
}

/**
 * Any approver could add a rule to a gate, and nothing says which role its author had. So each stays listed and stops
 * applying, unless the audit log shows that the admin token added it.
 */
async function expireGateRules(db: Kysely<unknown>): Promise<void> {
  const now = new Date().toISOString();
  const sources = await sql<{ name: string; settings: string }>`select name, settings from sources`.execute(db);
  for (const { name, settings: text } of sources.rows) {
    const settings = parseJson(text) as JsonObject;
    if (settings.type !== "gate") continue;
    const { rows } = await sql<{ message: string | null }>`select message from history
      where source = ${name} and type = 'rules-changed' and via = 'admin-token'`.execute(db);
    const byAdmin = new Set(rows.flatMap(({ message }) => message?.split("\n") ?? []));
    const keptRules = (listAt(settings, "keptRules") as JsonObject[]).map((rule) => {
      const isAdmins =
        rule.createdBy === "admin" && byAdmin.has(`+ ${printJson(omit(rule, ["createdBy", "createdAt"]))}`);
      const hasExpired = Date.parse(textAt(rule, "expiresAt") ?? "") <= Date.parse(now);
      return isAdmins || hasExpired ? rule : { ...rule, expiresAt: now };
    });
    await sql`update sources set settings = ${printJson({ ...settings, keptRules })} where name = ${name}`.execute(db);
  }
}

async function traceSubmitters(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("sources").addColumn("last_commit", "text").execute();
  await db.schema.alterTable("revisions").addColumn("authors", "text").execute();
  await db.schema
    .createTable("edits")
    .addColumn("object_id", "text", (column) => column.notNull().references("objects.id").onDelete("cascade"))
    .addColumn("edit_id", "text", (column) => column.notNull())
    .addColumn("submitter", "text", (column) => column.notNull())
    .addPrimaryKeyConstraint("edits_key", ["object_id", "edit_id"])
    .execute();
}

async function traceDerivedObjects(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("objects").addColumn("derived_from", "text").execute();
}

async function traceInlineValues(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("sources").addColumn("sealed_trace", "text").execute();
  await db.schema.alterTable("history").addColumn("sealed_message", "text").execute();
}

async function watchForQuiet(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("sources").addColumn("stirred_at", "text").execute();
}
