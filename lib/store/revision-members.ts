import { expressionBuilder, type Expression, type SqlBool } from "kysely";
import { parseJson } from "../manifest/json-text";
import type { ChangeSummary } from "../report/group-changes";
import type { Reader, Transaction } from "./store";
import type { Tables } from "./tables";

const where = expressionBuilder<Tables, "objects" | "reconciliations">();

/** Makes the open reconciliations of some objects members of those objects' revision. A member is one for good. */
async function join({ db, changed }: Transaction, objects: Expression<SqlBool>): Promise<void> {
  await db
    .insertInto("revision_members")
    .columns(["revision_id", "reconciliation_id"])
    .expression(
      db
        .selectFrom("objects")
        .innerJoin("reconciliations", "open_for", "objects.id")
        .select(["objects.revision_id", "reconciliations.id"])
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

/** What each member changes, by its id. */
export async function memberChanges({ db }: Reader, revisionId: string): Promise<Map<string, ChangeSummary>> {
  const rows = await db
    .selectFrom("revision_members")
    .innerJoin("reconciliations", "id", "reconciliation_id")
    .select(["id", "change"])
    .where("revision_members.revision_id", "=", revisionId)
    .orderBy("reconciliation_id")
    .execute();
  return new Map(rows.map(({ id, change }) => [id, parseJson(change) as unknown as ChangeSummary]));
}

export async function isMember({ db }: Reader, revisionId: string, id: string): Promise<boolean> {
  const row = await db
    .selectFrom("revision_members")
    .select("reconciliation_id")
    .where("revision_id", "=", revisionId)
    .where("reconciliation_id", "=", id)
    .executeTakeFirst();
  return row !== undefined;
}
