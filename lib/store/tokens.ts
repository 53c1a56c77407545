import type { SelectQueryBuilder } from "kysely";
import { ADMIN_PERSON } from "../model/may";
import type { Grant, Page, PageQuery, Token } from "../model/records";
import type { Actor } from "./audit";
import type { Tables } from "./db/tables";
import { readPage } from "./lists";
import { lapseAfter } from "./people";
import type { Reader, Transaction } from "./store";

type Row = Tables["tokens"] & { signed_in_at: string | null };

/** Its rights are worked out, and never stored. */
export type StoredToken = Omit<Token, "grants">;

/** Those that have neither expired nor been revoked. */
function selectLive({ db }: Reader): SelectQueryBuilder<Tables, "tokens", Row> {
  return db
    .selectFrom("tokens")
    .selectAll()
    .select((it) =>
      it.selectFrom("people").select("signed_in_at").whereRef("people.person", "=", "tokens.person").as("signed_in_at"),
    )
    .where("expires_at", ">", new Date().toISOString())
    .where("state", "<>", "revoked");
}

function tokenOf(row: Row): StoredToken {
  return {
    id: row.id,
    name: row.name,
    ...(JSON.parse(row.given) as Grant),
    person: row.person,
    pipeline: row.person === ADMIN_PERSON,
    createdBy: row.created_by,
    createdAt: row.created_at,
    expiresAt: row.expires_at,
    lapsesAt: row.signed_in_at && lapseAfter(row.signed_in_at),
    suspended: row.state === "suspended",
    lastUsedAt: row.last_used_at,
  };
}

/** Also clears away the tokens that have expired. The audit log remembers them. */
export async function addToken(
  { db }: Transaction,
  token: Omit<StoredToken, "pipeline" | "lapsesAt" | "suspended" | "lastUsedAt">,
  hash: string,
  maker: string,
): Promise<void> {
  const { id, name, person, role, clusters, namespaces, sources } = token;
  await db.deleteFrom("tokens").where("expires_at", "<=", token.createdAt).execute();
  await db
    .insertInto("tokens")
    .values({
      id,
      token_hash: hash,
      name,
      person,
      maker: maker === person ? null : maker,
      state: "active",
      given: JSON.stringify({ role, clusters, namespaces, sources }),
      created_by: token.createdBy,
      created_at: token.createdAt,
      expires_at: token.expiresAt,
    })
    .execute();
}

/** Finds one that is suspended or has lapsed too. `isDelegated` says that a person made it for a pipeline. */
export async function findToken(
  reader: Reader,
  key: "id" | "token_hash",
  value: string,
): Promise<{ token: StoredToken; isDelegated: boolean } | undefined> {
  const row = await selectLive(reader).where(key, "=", value).executeTakeFirst();
  return row && { token: tokenOf(row), isDelegated: row.maker !== null };
}

/** Why a token that was once issued is not live. Null if none is known by this hash. */
export async function whyEnded({ db }: Reader, hash: string): Promise<"revoked" | "expired" | null> {
  const row = await db.selectFrom("tokens").select("state").where("token_hash", "=", hash).executeTakeFirst();
  return row ? (row.state === "revoked" ? "revoked" : "expired") : null;
}

/** The API token with which someone acts, if they use one. */
export function tokenIdOf(by: Exclude<Actor, string>): string | undefined {
  return by.via?.type === "token" ? by.via.id : undefined;
}

export async function isRevoked({ db }: Reader, id: string): Promise<boolean> {
  const row = await db.selectFrom("tokens").select("state").where("id", "=", id).executeTakeFirst();
  return row?.state === "revoked";
}

export async function noteTokenUse({ db }: Transaction, id: string): Promise<void> {
  await db.updateTable("tokens").set({ last_used_at: new Date().toISOString() }).where("id", "=", id).execute();
}

/**
 * Says how many it revoked. A person's do not include those made for pipelines. The rows stay until they expire, to tell
 * a token whose approvals are void from one that only ran out.
 */
export async function revokeTokens({ db }: Transaction, which: { id: string } | { person: string }): Promise<number> {
  const rows = await db
    .updateTable("tokens")
    .set({ state: "revoked" })
    .where((it) => ("id" in which ? it("id", "=", which.id) : it("person", "=", which.person).and("maker", "is", null)))
    .where("state", "<>", "revoked")
    .where("expires_at", ">", new Date().toISOString())
    .returning("id")
    .execute();
  return rows.length;
}

export async function suspendTokens({ db }: Transaction): Promise<void> {
  await db.updateTable("tokens").set({ state: "suspended" }).where("state", "=", "active").execute();
}

export async function resumeToken({ db }: Transaction, id: string): Promise<void> {
  await db.updateTable("tokens").set({ state: "active" }).where("id", "=", id).execute();
}

/** Newest first. */
export async function listTokens(
  reader: Reader,
  only: Partial<Pick<Token, "id" | "person">>,
  query: PageQuery,
): Promise<Page<StoredToken>> {
  let select = selectLive(reader);
  if (only.id !== undefined) select = select.where("id", "=", only.id);
  if (only.person !== undefined) select = select.where("person", "=", only.person);
  return readPage(select, query, ["id", "desc"], tokenOf);
}
