import type { Reader, Transaction } from "./store";

/** What a chart does with its inline values, each given as text. Of one that is in neither list, nothing is known. */
export interface ValueTrace {
  /** Those that no Secret depends on. */
  plain: string[];
  secret: string[];
}

export async function saveValueTrace({ db, vault }: Transaction, name: string, trace: ValueTrace): Promise<void> {
  await db
    .updateTable("sources")
    .set({ sealed_trace: vault.seal(trace) })
    .where("name", "=", name)
    .execute();
}

export async function valueTrace({ db, vault }: Reader, name: string): Promise<ValueTrace> {
  const row = await db.selectFrom("sources").select("sealed_trace").where("name", "=", name).executeTakeFirst();
  return row?.sealed_trace ? (vault.unseal(row.sealed_trace) as ValueTrace) : { plain: [], secret: [] };
}

/** Gives a source's inline values that are, or once were, secret. */
export async function secretValues({ db, vault }: Reader): Promise<(source: string | null) => string[]> {
  const rows = await db.selectFrom("sources").select(["name", "sealed_trace"]).execute();
  return (source) => {
    const sealed = rows.find(({ name }) => name === source)?.sealed_trace;
    return sealed ? (vault.unseal(sealed) as ValueTrace).secret : [];
  };
}
