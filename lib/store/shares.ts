import type { SelectQueryBuilder } from "kysely";
import { ApiError } from "../model/error";
import type { Grant, Identity, Page, Share, ShareQuery } from "../model/records";
import { stoppageOf } from "../model/why-not";
import type { Tables } from "./db/tables";
import { readPage } from "./lists";
import { lapseAfter } from "./people";
import type { Reader, Transaction } from "./store";
import { tokenIdOf } from "./tokens";

type Row = Tables["shares"] & { signed_in_at: string | null };

/** One link, a source's, those made with one token, or a person's. */
export type WhichShares = { id: string } | { source: string } | { token_id: string } | { person: string };

/** Those that have not expired. */
function selectLive({ db }: Reader): SelectQueryBuilder<Tables, "shares", Row> {
  return db
    .selectFrom("shares")
    .selectAll()
    .select((it) =>
      it.selectFrom("people").select("signed_in_at").whereRef("people.person", "=", "shares.person").as("signed_in_at"),
    )
    .where("expires_at", ">", new Date().toISOString());
}

function shareOf(row: Row): Share {
  return {
    id: row.id,
    source: row.source,
    reconciliationId: row.reconciliation_id,
    revisionId: row.revision_id,
    title: row.title,
    person: row.person,
    createdBy: row.created_by,
    createdAt: row.created_at,
    expiresAt: row.expires_at,
    lapsesAt: row.signed_in_at && lapseAfter(row.signed_in_at),
    suspended: row.suspended === 1,
  };
}

/** Also clears away the links that have expired. The history remembers them. */
export async function addShare(
  { db, changed }: Transaction,
  share: Omit<Share, "lapsesAt" | "suspended">,
  tokenHash: string,
  by: Identity,
): Promise<void> {
  await db.deleteFrom("shares").where("expires_at", "<=", share.createdAt).execute();
  await db
    .insertInto("shares")
    .values({
      id: share.id,
      token_hash: tokenHash,
      source: share.source,
      reconciliation_id: share.reconciliationId,
      revision_id: share.revisionId,
      title: share.title,
      person: share.person,
      grants: JSON.stringify(by.grants.filter(({ role }) => role !== "viewer")),
      token_id: tokenIdOf(by) ?? null,
      suspended: 0,
      created_by: share.createdBy,
      created_at: share.createdAt,
      expires_at: share.expiresAt,
    })
    .execute();
  changed.add("shares");
}

/** Finds only a link that still works. */
export async function findShare(reader: Reader, tokenHash: string): Promise<Share | undefined> {
  const row = await selectLive(reader).where("token_hash", "=", tokenHash).executeTakeFirst();
  const share = row && shareOf(row);
  return share && stoppageOf(share) === null ? share : undefined;
}

export async function findMaker(
  { db }: Reader,
  tokenHash: string,
): Promise<Pick<Identity, "person" | "grants"> | undefined> {
  const row = await db
    .selectFrom("shares")
    .select(["person", "grants"])
    .where("token_hash", "=", tokenHash)
    .executeTakeFirst();
  return row && { person: row.person, grants: JSON.parse(row.grants) as Grant[] };
}

export async function getShare(reader: Reader, id: string): Promise<Share> {
  const row = await selectLive(reader).where("id", "=", id).executeTakeFirst();
  if (!row) throw new ApiError("not-found", "There is no such link.");
  return shareOf(row);
}

/** Removes and gives them. Links made with a token that a person made for a pipeline are nobody's. */
export async function removeShares(transaction: Transaction, which: WhichShares): Promise<Share[]> {
  const { db, changed } = transaction;
  let select = selectLive(transaction).where((it) => it.and(which));
  if ("person" in which) {
    const delegated = db.selectFrom("tokens").select("id").where("maker", "is not", null);
    select = select.where((it) => it("token_id", "is", null).or("token_id", "not in", delegated));
  }
  const rows = await select.execute();
  await db.deleteFrom("shares").where("id", "in", select.clearSelect().select("id")).execute();
  changed.add("shares");
  return rows.map(shareOf);
}

export async function suspendShares({ db, changed }: Transaction): Promise<void> {
  await db.updateTable("shares").set({ suspended: 1 }).execute();
  changed.add("shares");
}

export async function resumeShare({ db, changed }: Transaction, id: string): Promise<void> {
  await db.updateTable("shares").set({ suspended: 0 }).where("id", "=", id).execute();
  changed.add("shares");
}

/** The links that have not expired, newest first. */
export async function listShares(reader: Reader, query: ShareQuery): Promise<Page<Share>> {
  const { reconciliationId, revisionId } = query;
  let select = selectLive(reader);
  if (reconciliationId !== undefined) select = select.where("reconciliation_id", "=", reconciliationId);
  if (revisionId !== undefined) select = select.where("revision_id", "=", revisionId);
  return readPage(select, query, ["id", "desc"], shareOf);
}
