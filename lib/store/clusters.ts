import type { Reader, Transaction } from "./store";

/** The clusters that sources are bound to. */
export async function clustersInUse({ db }: Reader): Promise<string[]> {
  const rows = await db.selectFrom("sources").select("cluster").distinct().orderBy("cluster").execute();
  return rows.map(({ cluster }) => cluster);
}

/** By cluster, why its engine cannot reach it. This is stored so that every replica can say it. */
export async function clusterProblems({ db }: Reader): Promise<Map<string, string | null>> {
  const rows = await db.selectFrom("clusters").selectAll().execute();
  return new Map(rows.map(({ name, problem }) => [name, problem]));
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
