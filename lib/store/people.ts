import { LAPSE_DAYS } from "../model/may";
import type { KnownPerson, Page, PageQuery } from "../model/records";
import { readPage } from "./lists";
import type { Reader, Transaction } from "./store";

/** What the provider said of someone at their last sign-in. */
export interface Person {
  person: string;
  issuer: string;
  subject: string;
  name: string;
  /** Null unless the provider has verified it. */
  email: string | null;
  groups: string[];
}

const DAY_MS = 24 * 60 * 60 * 1000;

export interface Session {
  idHash: string;
  person: string;
  createdAt: Date;
  expiresAt: Date;
}

/** Call it at each sign-in. */
export async function savePerson({ db }: Transaction, { person, groups, ...claims }: Person): Promise<void> {
  const values = { ...claims, group_names: JSON.stringify(groups), signed_in_at: new Date().toISOString() };
  await db
    .insertInto("people")
    .values({ person, ...values })
    .onConflict((conflict) => conflict.column("person").doUpdateSet(values))
    .execute();
}

export async function findPerson(
  { db }: Reader,
  person: string,
): Promise<(Person & { signedInAt: string }) | undefined> {
  const row = await db.selectFrom("people").selectAll().where("person", "=", person).executeTakeFirst();
  if (!row) return undefined;
  const { group_names, signed_in_at, ...claims } = row;
  return { ...claims, groups: JSON.parse(group_names) as string[], signedInAt: signed_in_at };
}

/** When a person's tokens and links stop working. Only a sign-in tells that the provider still knows them. */
export function lapseAfter(signedInAt: string): string {
  return new Date(Date.parse(signedInAt) + LAPSE_DAYS * DAY_MS).toISOString();
}

/** Those who have signed in, and have not been removed since. */
export async function listPeople({ db }: Reader, query: PageQuery): Promise<Page<KnownPerson>> {
  const select = db
    .selectFrom("people")
    .leftJoin("removals", "removals.person", "people.person")
    .selectAll("people")
    .where((it) => it.or([it("removed_at", "is", null), it("removed_at", "<", it.ref("signed_in_at"))]));
  return readPage(select, query, ["people.person", "asc"], ({ person, name, group_names, signed_in_at }) => ({
    person,
    name,
    groups: JSON.parse(group_names) as string[],
    signedInAt: signed_in_at,
    lapsesAt: lapseAfter(signed_in_at),
  }));
}

export async function noteRemoval({ db }: Transaction, person: string): Promise<void> {
  const values = { removed_at: new Date().toISOString() };
  await db
    .insertInto("removals")
    .values({ person, ...values })
    .onConflict((conflict) => conflict.column("person").doUpdateSet(values))
    .execute();
}

/** When an admin last removed them, if one has. */
export async function removedAt({ db }: Reader, person: string): Promise<string | undefined> {
  const row = await db.selectFrom("removals").select("removed_at").where("person", "=", person).executeTakeFirst();
  return row?.removed_at;
}

/** Expired sessions go whenever one is added, which keeps the table small with no timer. */
export async function addSession(
  { db }: Transaction,
  { idHash, person, createdAt, expiresAt }: Session,
): Promise<void> {
  await db.deleteFrom("sessions").where("expires_at", "<=", createdAt.toISOString()).execute();
  await db
    .insertInto("sessions")
    .values({ id_hash: idHash, person, created_at: createdAt.toISOString(), expires_at: expiresAt.toISOString() })
    .execute();
}

/** Whose unexpired session has one of these hashes. */
export async function sessionHolder({ db }: Reader, hashes: string[]): Promise<string | undefined> {
  const row = await db
    .selectFrom("sessions")
    .select("person")
    .where("id_hash", "in", hashes)
    .where("expires_at", ">", new Date().toISOString())
    .executeTakeFirst();
  return row?.person;
}

export async function removeSession({ db }: Transaction, hashes: string[]): Promise<void> {
  await db.deleteFrom("sessions").where("id_hash", "in", hashes).execute();
}

/** Says how many were live. */
export async function removeSessionsOf({ db }: Transaction, person: string): Promise<number> {
  const rows = await db.deleteFrom("sessions").where("person", "=", person).returning("expires_at").execute();
  return rows.filter((row) => Date.parse(row.expires_at) > Date.now()).length;
}
