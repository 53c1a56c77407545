import { expressionBuilder, type Expression, type SelectQueryBuilder, type SqlBool } from "kysely";
import { parseJson } from "../manifest/json-text";
import type { Plan } from "../plan/types";
import type { ChangeSummary } from "../report/group-summary";
import { pausedChunksOf } from "./db/bulk";
import type { Tables } from "./db/tables";
import { nextId } from "./ids";
import type { Reader, Transaction } from "./store";

const PLANS_AT_ONCE = 20;

const where = expressionBuilder<Tables, "objects" | "reconciliations">();

/** Makes the open reconciliations of some objects members of those objects' revision. A member is one for good. A gate has none. */
async function join({ db, changed }: Transaction, objects: Expression<SqlBool>): Promise<void> {
  await db
    .insertInto("revision_members")
    .columns(["revision_id", "reconciliation_id", "joined"])
    .expression(
      db
        .selectFrom("objects")
        .innerJoin("reconciliations", "open_for", "objects.id")
        .select(["objects.revision_id", "reconciliations.id", where.val(nextId()).as("joined")])
        .where("objects.requester", "is", null)
        .where(objects),
    )
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  changed.add("reconciliations");
}

/** For an object whose open reconciliation is known to be what its present manifest asks for. */
export function joinRevision(transaction: Transaction, objectId: string): Promise<void> {
  return join(transaction, where("objects.id", "=", objectId));
}

/** A new revision inherits the open members of the one before, where the manifest and so the stored plan is unchanged. */
export function carryOver(transaction: Transaction, previousId: string): Promise<void> {
  const members = transaction.db
    .selectFrom("revision_members")
    .select("reconciliation_id")
    .where("revision_id", "=", previousId);
  return join(
    transaction,
    where.and([where("reconciliations.id", "in", members), where("result_hash", "is not", null)]),
  );
}

/** A revision's members, or only those that had joined it when the id `asOf` was made. */
export interface Membership {
  revisionId: string;
  asOf?: string;
}

export function memberIds(
  { db }: Reader,
  { revisionId, asOf }: Membership,
): SelectQueryBuilder<Tables, "revision_members", { reconciliation_id: string }> {
  const all = db.selectFrom("revision_members").select("reconciliation_id").where("revision_id", "=", revisionId);
  return asOf === undefined ? all : all.where("joined", "<", asOf);
}

/** What each member changes, by its id. Members that make the same change share one summary. */
export async function memberChanges(reader: Reader, membership: Membership): Promise<Map<string, ChangeSummary>> {
  const rows = await reader.db
    .selectFrom("reconciliations")
    .select(["id", "change"])
    .where("id", "in", memberIds(reader, membership))
    .execute();
  const parsed = new Map<string, ChangeSummary>();
  return new Map(
    rows.map(({ id, change }) => {
      const summary = parsed.get(change) ?? (parseJson(change) as unknown as ChangeSummary);
      parsed.set(change, summary);
      return [id, summary];
    }),
  );
}

/** The frozen plans of these reconciliations, read a few at a time so that pages are served in between. */
export async function* frozenPlans(
  { db }: Reader,
  ids: readonly string[],
): AsyncGenerator<{ id: string; summary: string; plan: Plan }> {
  for await (const chunk of pausedChunksOf(ids, PLANS_AT_ONCE)) {
    const rows = await db
      .selectFrom("reconciliations")
      .select(["id", "summary", "plan"])
      .where("id", "in", chunk)
      .execute();
    for (const row of rows) yield { ...row, plan: parseJson(row.plan) as unknown as Plan };
  }
}

export async function isMember(reader: Reader, membership: Membership, id: string): Promise<boolean> {
  return (await memberIds(reader, membership).where("reconciliation_id", "=", id).executeTakeFirst()) !== undefined;
}

/** The last revision that asked for a reconciliation. */
export async function lastRevisionOf({ db }: Reader, id: string): Promise<string | undefined> {
  const row = await db
    .selectFrom("revision_members")
    .select("revision_id")
    .where("reconciliation_id", "=", id)
    .orderBy("revision_id", "desc")
    .executeTakeFirst();
  return row?.revision_id;
}
