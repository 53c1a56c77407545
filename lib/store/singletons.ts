import type { Store } from "./store";

/** A secret that every replica must agree on. The first to ask makes it. */
export function sharedSecret(store: Store, name: string, make: () => string): Promise<string> {
  return store.transaction(async ({ db, vault }) => {
    const row = await db.selectFrom("singletons").select("value").where("name", "=", name).executeTakeFirst();
    if (row) return (vault.unseal(row.value) as [string])[0];
    const secret = make();
    await db
      .insertInto("singletons")
      .values({ name, value: vault.seal([secret]) })
      .execute();
    return secret;
  });
}
