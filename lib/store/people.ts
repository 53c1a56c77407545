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

export async function savePerson({ db }: Transaction, { person, groups, ...claims }: Person): Promise<void> {
  const values = { ...claims, group_names: JSON.stringify(groups) };
  await db
    .insertInto("people")
    .values({ person, ...values })
    .onConflict((conflict) => conflict.column("person").doUpdateSet(values))
    .execute();
}

export async function findPerson({ db }: Reader, person: string): Promise<Person | undefined> {
  const row = await db.selectFrom("people").selectAll().where("person", "=", person).executeTakeFirst();
  if (!row) return undefined;
  const { group_names, ...claims } = row;
  return { ...claims, groups: JSON.parse(group_names) as string[] };
}
