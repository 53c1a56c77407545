import type { Reader, Transaction } from "./store";

/** The clusters that sources are bound to. */
export async function clustersInUse({ db }: Reader): Promise<string[]> {
  const rows = await db.selectFrom("sources").select("cluster").distinct().orderBy("cluster").execute();
  return rows.map(({ cluster }) => cluster);
}

/** By cluster, why its engine cannot use it. This is stored so that every replica can say it. */
export async function clusterProblems({
  db,
}: Reader): Promise<Map<string, { problem: string | null; unconfirmed: string | null }>> {
  const rows = await db.selectFrom("clusters").select(["name", "problem", "unconfirmed"]).execute();
  return new Map(rows.map(({ name, ...state }) => [name, state]));
}

export async function saveClusterProblem(
  { db, changed }: Transaction,
  name: string,
  problem: string | null,
): Promise<void> {
  await db
    .insertInto("clusters")
    .values({ name, problem })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ problem }))
    .execute();
  changed.add("clusters");
}

/** Which cluster a name stands for. */
export interface Remembered {
  /** That of `kube-system`. Null where it could not be read. */
  uid: string | null;
  fingerprint: string;
  firstFingerprint: string;
  /** Why an admin must confirm the cluster that now answers, or null. */
  unconfirmed: string | null;
}

export async function rememberedCluster({ db }: Reader, name: string): Promise<Remembered | undefined> {
  const row = await db.selectFrom("clusters").selectAll().where("name", "=", name).executeTakeFirst();
  if (!row?.fingerprint || !row.first_fingerprint) return undefined;
  const { uid, fingerprint, unconfirmed } = row;
  return { uid, fingerprint, unconfirmed, firstFingerprint: row.first_fingerprint };
}

export async function saveRemembered(
  { db, changed }: Transaction,
  name: string,
  { firstFingerprint, ...rest }: Remembered,
): Promise<void> {
  const values = { ...rest, first_fingerprint: firstFingerprint, announced: null };
  await db
    .insertInto("clusters")
    .values({ name, ...values })
    .onConflict((conflict) => conflict.column("name").doUpdateSet(values))
    .execute();
  changed.add("clusters");
}

/** The clusters that wait for an admin, and of which nobody has been notified. */
export function unannouncedClusters({ db }: Reader): Promise<{ name: string; unconfirmed: string }[]> {
  return db
    .selectFrom("clusters")
    .select(["name", "unconfirmed"])
    .where("unconfirmed", "is not", null)
    .where("announced", "is", null)
    .$narrowType<{ unconfirmed: string }>()
    .execute();
}

export async function markAnnounced({ db }: Transaction, name: string, announced: string): Promise<void> {
  await db.updateTable("clusters").set({ announced }).where("name", "=", name).execute();
}
