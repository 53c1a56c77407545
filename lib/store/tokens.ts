import type { Grant, Page, PageQuery, Token } from "../api/contract";
import { keyAfter, pageOf } from "./paging";
import type { Reader, Transaction } from "./store";
import type { Tables } from "./tables";

function tokenOf(row: Tables["tokens"]): Token {
  return {
    id: row.id,
    name: row.name,
    ...(JSON.parse(row.given) as Grant),
    person: row.person,
    createdBy: row.created_by,
    createdAt: row.created_at,
    expiresAt: row.expires_at,
    lastUsedAt: row.last_used_at,
  };
}

/** Also clears away the tokens that have expired. The audit log remembers them. */
export async function addToken({ db }: Transaction, token: Token, hash: string): Promise<void> {
  const { id, name, person, role, clusters, namespaces, sources } = token;
  await db.deleteFrom("tokens").where("expires_at", "<=", token.createdAt).execute();
  await db
    .insertInto("tokens")
    .values({
      id,
      token_hash: hash,
      name,
      person,
      given: JSON.stringify({ role, clusters, namespaces, sources }),
      created_by: token.createdBy,
      created_at: token.createdAt,
      expires_at: token.expiresAt,
    })
    .execute();
}

/** Finds only a token that still works. */
export async function findToken({ db }: Reader, key: "id" | "token_hash", value: string): Promise<Token | undefined> {
  const row = await db
    .selectFrom("tokens")
    .selectAll()
    .where(key, "=", value)
    .where("expires_at", ">", new Date().toISOString())
    .executeTakeFirst();
  return row && tokenOf(row);
}

export async function noteTokenUse({ db }: Transaction, id: string): Promise<void> {
  await db.updateTable("tokens").set({ last_used_at: new Date().toISOString() }).where("id", "=", id).execute();
}

export async function removeToken({ db }: Transaction, id: string): Promise<void> {
  await db.deleteFrom("tokens").where("id", "=", id).execute();
}

/** The tokens that still work, newest first. */
export async function listTokens(
  { db }: Reader,
  only: Partial<Pick<Token, "id" | "person">>,
  query: PageQuery,
): Promise<Page<Token>> {
  let select = db.selectFrom("tokens").selectAll().where("expires_at", ">", new Date().toISOString());
  if (only.id !== undefined) select = select.where("id", "=", only.id);
  if (only.person !== undefined) select = select.where("person", "=", only.person);
  if (query.cursor) select = select.where("id", "<", keyAfter(query));
  const rows = await select
    .orderBy("id", "desc")
    .limit(query.limit + 1)
    .execute();
  return pageOf(rows, query, (row) => row.id, tokenOf);
}
