import type { Selectable } from "kysely";
import { groupOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import type { FightQuery } from "../model/records";
import type { Tables } from "./db/tables";
import type { Reader, Transaction } from "./store";

export type FightRow = Selectable<Tables["fights"]>;
type FightPlace = Pick<FightRow, "cluster" | "api_group" | "kind" | "namespace" | "name">;

export const MOST_FIGHT_ROWS = 2000;
const PLACE = ["cluster", "api_group", "kind", "namespace", "name"] as const;

export function placeOf(cluster: string, { apiVersion, kind, namespace, name }: ObjectRef): FightPlace {
  return { cluster, api_group: groupOf(apiVersion), kind, namespace: namespace ?? "", name };
}

function only({ cluster, api_group, kind, namespace, name }: FightPlace): FightPlace {
  return { cluster, api_group, kind, namespace, name };
}

export function findFight({ db }: Reader, id: string): Promise<FightRow | undefined> {
  return db.selectFrom("fights").selectAll().where("id", "=", id).executeTakeFirst();
}

export async function saveFight({ db }: Transaction, row: FightRow): Promise<void> {
  await db
    .insertInto("fights")
    .values(row)
    .onConflict((conflict) => conflict.column("id").doUpdateSet(row))
    .execute();
}

export async function deleteFight({ db }: Transaction, id: string): Promise<void> {
  await db.deleteFrom("fights").where("id", "=", id).execute();
}

/** Suspicions go first, and fights that are on last. */
export async function trimFights({ db }: Transaction): Promise<void> {
  const { count } = await db.selectFrom("fights").select(db.fn.countAll().as("count")).executeTakeFirstOrThrow();
  if (Number(count) <= MOST_FIGHT_ROWS) return;
  const least = db.selectFrom("fights").select("id").orderBy("state", "desc").orderBy("due_at");
  await db
    .deleteFrom("fights")
    .where("id", "in", least.limit(Number(count) - MOST_FIGHT_ROWS))
    .execute();
}

export function dueFights({ db }: Reader, now: Date, limit: number): Promise<FightRow[]> {
  return db.selectFrom("fights").selectAll().where("due_at", "<=", now.toISOString()).limit(limit).execute();
}

/** Without the suspicions. */
export function shownFights(
  { db }: Reader,
  query: Partial<FightQuery> & { id?: string },
): Promise<Omit<FightRow, "trails">[]> {
  const { id, source, cluster, namespace, group, kind, name } = query;
  return db
    .selectFrom("fights")
    .select([
      "id",
      "fight",
      "source",
      ...PLACE,
      "api_version",
      "type",
      "state",
      "due_at",
      "relapses",
      "paths",
      "finding",
    ])
    .where("state", "<>", "suspected")
    .where((where) => where.and({ fight: id, source, cluster, namespace, api_group: group, kind, name }))
    .execute();
}

/** The object's fields that are being fought over, whichever source saw it. */
export async function foughtPaths({ db }: Reader, place: FightPlace): Promise<string[]> {
  const rows = await db
    .selectFrom("fights")
    .select("paths")
    .where((where) => where.and({ ...only(place), state: "on", type: "flip" }))
    .execute();
  return [...new Set(rows.flatMap(({ paths }) => JSON.parse(paths) as string[]))].sort();
}

/** The object in each source that has it, and its open reconciliation there. Those with a manifest come first. */
export function objectsAt(
  { db }: Reader,
  place: FightPlace,
): Promise<{ id: string; source: string; reconciliationId: string | null }[]> {
  return db
    .selectFrom("objects")
    .leftJoin("reconciliations", "reconciliations.open_for", "objects.id")
    .select(["objects.id", "objects.source", "reconciliations.id as reconciliationId"])
    .where((where) => where.and(PLACE.map((column) => where(`objects.${column}`, "=", place[column]))))
    .orderBy("objects.requester", (order) => order.asc().nullsFirst())
    .orderBy("reconciliations.id", (order) => order.asc().nullsLast())
    .execute();
}

/** Every source's manifest of the object. They hold Secret values. */
export async function manifestsFor({ db, vault }: Reader, place: FightPlace): Promise<KubeObject[]> {
  const rows = await db
    .selectFrom("objects")
    .select("sealed_manifest")
    .where((where) => where.and(only(place)))
    .where("requester", "is", null)
    .execute();
  return rows.map(({ sealed_manifest: sealed }) => vault.unseal(sealed) as KubeObject);
}

/** Has the policies judge the object's open reconciliations again, within a second. */
export async function judgeSoon(transaction: Transaction, place: FightPlace, now: Date): Promise<void> {
  const ids = (await objectsAt(transaction, place)).flatMap(({ reconciliationId }) => reconciliationId ?? []);
  if (ids.length === 0) return;
  await transaction.db
    .updateTable("reconciliations")
    .set({ judge_at: now.toISOString() })
    .where("id", "in", ids)
    .where("approval", "is not", null)
    .execute();
}

export async function countFights({ db }: Reader, cluster: string): Promise<{ key: string; count: number }[]> {
  const rows = await db
    .selectFrom("fights")
    .select(["type", db.fn.count("fight").distinct().as("count")])
    .where((where) => where.and({ cluster, state: "on" }))
    .groupBy("type")
    .execute();
  return rows.map(({ type, count }) => ({ key: type, count: Number(count) }));
}
