import { revisionRowSchema } from "../api/contract";
import type { Page, RevisionOrigin, RevisionQuery, RevisionRow } from "../api/contract";
import { ApiError } from "../api/error";
import { parseJson, printJson } from "../manifest/json-text";
import type { Submitter } from "../policy/judge";
import { nameOf, type Actor } from "./audit";
import { keyAfter, pageOf } from "./paging";
import { findSource, type StoredSource } from "./sources";
import { shownStanding, standingOf, type ShownStanding, type Standing } from "./standing";
import type { Reader, Transaction } from "./store";
import { submitterText } from "./submissions";
import type { Tables } from "./tables";

async function revisionOf(reader: Reader, row: Tables["revisions"]): Promise<RevisionRow & ShownStanding> {
  const currentId = (await findSource(reader, row.source))?.revisionId ?? null;
  return {
    id: row.id,
    source: row.source,
    cluster: row.cluster,
    origin: JSON.parse(row.origin) as RevisionOrigin,
    createdBy: row.created_by,
    createdAt: row.created_at,
    current: currentId === row.id,
    currentId,
    ...shownStanding(
      reader,
      row,
      row.standing === null ? await standingOf(reader, row.source) : (parseJson(row.standing) as unknown as Standing),
    ),
  };
}

export async function getRevisionRow(reader: Reader, id: string): Promise<RevisionRow & ShownStanding> {
  const row = await reader.db.selectFrom("revisions").selectAll().where("id", "=", id).executeTakeFirst();
  if (!row) throw new ApiError("not-found", "There is no such revision.");
  return revisionOf(reader, row);
}

/** Newest first. */
export async function listRevisions(reader: Reader, query: RevisionQuery): Promise<Page<RevisionRow>> {
  let select = reader.db.selectFrom("revisions").selectAll();
  if (query.source !== undefined) select = select.where("source", "=", query.source);
  if (query.cursor) select = select.where("id", "<", keyAfter(query));
  const rows = await select
    .orderBy("id", "desc")
    .limit(query.limit + 1)
    .execute();
  const { items, nextCursor } = pageOf(
    rows,
    query,
    (row) => row.id,
    (row) => revisionOf(reader, row),
  );
  return { items: (await Promise.all(items)).map((item) => revisionRowSchema.parse(item)), nextCursor };
}

export async function revisionHash({ db }: Reader, id: string): Promise<string> {
  const row = await db.selectFrom("revisions").select("content_hash").where("id", "=", id).executeTakeFirstOrThrow();
  return row.content_hash;
}

/** Keeps how the source's current revision stands, for its page. Call it before the objects change. */
export async function closeRevision(transaction: Transaction, { name, revisionId }: StoredSource): Promise<void> {
  if (revisionId === null) return;
  const standing = printJson(await standingOf(transaction, name));
  await transaction.db.updateTable("revisions").set({ standing }).where("id", "=", revisionId).execute();
}

interface NewRevision {
  id: string;
  contentHash: string;
  origin: RevisionOrigin;
  by: Actor;
  authors?: Submitter[];
}

export async function addRevision(
  { db }: Transaction,
  { name, cluster }: StoredSource,
  { id, contentHash, origin, by, authors }: NewRevision,
): Promise<void> {
  await db
    .insertInto("revisions")
    .values({
      id,
      source: name,
      cluster,
      content_hash: contentHash,
      origin: JSON.stringify(origin),
      submitter: submitterText(by),
      authors: authors ? JSON.stringify(authors) : null,
      created_by: nameOf(by),
      created_at: new Date().toISOString(),
    })
    .execute();
}
