import { sql, type Kysely } from "kysely";
import { listAt, omit, textAt, type JsonObject } from "../manifest/json";
import { parseJson, printJson } from "../manifest/json-text";
import { trackAccess } from "./migration-access";

const STEPS: ((db: Kysely<unknown>) => Promise<void>)[] = [
  rememberClusters,
  expireGateRules,
  traceSubmitters,
  watchForQuiet,
  trackAccess,
];

/** From format 1 to format 2. */
export async function addSafeguards(db: Kysely<unknown>): Promise<void> {
  for (const step of STEPS) await step(db);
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

async function watchForQuiet(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("sources").addColumn("stirred_at", "text").execute();
}
