import type { Grant, Identity, Page, Share, ShareQuery } from "../api/contract";
import { ApiError } from "../api/error";
import { keyAfter, pageOf } from "./paging";
import type { Reader, Transaction } from "./store";
import type { Tables } from "./tables";

function shareOf(row: Tables["shares"]): Share {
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
  };
}

/** Also clears away the links that have expired. The history remembers them. */
export async function addShare(
  { db, changed }: Transaction,
  share: Share,
  tokenHash: string,
  grants: Grant[],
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
      grants: JSON.stringify(grants),
      created_by: share.createdBy,
      created_at: share.createdAt,
      expires_at: share.expiresAt,
    })
    .execute();
  changed.add("shares");
}

/** Finds only a link that still works. */
export async function findShare({ db }: Reader, tokenHash: string): Promise<Share | undefined> {
  const row = await db
    .selectFrom("shares")
    .selectAll()
    .where("token_hash", "=", tokenHash)
    .where("expires_at", ">", new Date().toISOString())
    .executeTakeFirst();
  return row && shareOf(row);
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

export async function getShare({ db }: Reader, id: string): Promise<Share> {
  const row = await db.selectFrom("shares").selectAll().where("id", "=", id).executeTakeFirst();
  if (!row) throw new ApiError("not-found", "There is no such link.");
  return shareOf(row);
}

export async function removeShare({ db, changed }: Transaction, id: string): Promise<Share | undefined> {
  const row = await db.deleteFrom("shares").where("id", "=", id).returningAll().executeTakeFirst();
  changed.add("shares");
  return row && shareOf(row);
}

/** Removes, and gives, those of its links that still work. */
export async function removeSourceShares({ db, changed }: Transaction, source: string): Promise<Share[]> {
  const rows = await db
    .deleteFrom("shares")
    .where("source", "=", source)
    .where("expires_at", ">", new Date().toISOString())
    .returningAll()
    .execute();
  changed.add("shares");
  return rows.map(shareOf);
}

/** The links that still work, newest first. */
export async function listShares({ db }: Reader, query: ShareQuery): Promise<Page<Share>> {
  const { reconciliationId, revisionId, cursor } = query;
  let select = db.selectFrom("shares").selectAll().where("expires_at", ">", new Date().toISOString());
  if (reconciliationId !== undefined) select = select.where("reconciliation_id", "=", reconciliationId);
  if (revisionId !== undefined) select = select.where("revision_id", "=", revisionId);
  if (cursor) select = select.where("id", "<", keyAfter(query));
  const rows = await select
    .orderBy("id", "desc")
    .limit(query.limit + 1)
    .execute();
  return pageOf(rows, query, (row) => row.id, shareOf);
}
