import type { JsonObject } from "../manifest/json";
import type { Reader, Transaction } from "./store";

/** The Helm release that a load's manifests are. */
export interface LoadedRelease {
  name: string;
  namespace: string;
  /** What Helm's record holds besides the objects. Without it, Driftgate writes no record. It may hold secrets. */
  contents?: ReleaseContents;
}

/** In the form in which Helm stores them. */
export type ReleaseContents = {
  chart: JsonObject;
  config: JsonObject;
  hooks: JsonObject[];
  notes: string;
  /** The chart's folder among the source's files. */
  folder: string;
};

/** Replaces what an earlier load said of this revision: other values may render the same objects. */
export async function saveRelease(
  { db, vault }: Transaction,
  revisionId: string,
  { name, namespace, contents }: LoadedRelease,
): Promise<void> {
  const values = { name, namespace, sealed_contents: contents ? vault.seal(contents) : null };
  await db
    .insertInto("releases")
    .values({ revision_id: revisionId, ...values })
    .onConflict((conflict) => conflict.column("revision_id").doUpdateSet(values))
    .execute();
}

/** Null if the revision is no Helm release. */
export async function releaseOf(
  { db }: Reader,
  revisionId: string,
): Promise<{ name: string; namespace: string; writesRecord: boolean } | null> {
  const row = await db
    .selectFrom("releases")
    .select(["name", "namespace"])
    .select((it) => it.case().when("sealed_contents", "is", null).then(0).else(1).end().as("has_contents"))
    .where("revision_id", "=", revisionId)
    .executeTakeFirst();
  if (!row) return null;
  return { name: row.name, namespace: row.namespace, writesRecord: row.has_contents === 1 };
}

export async function loadRelease({ db, vault }: Reader, revisionId: string): Promise<LoadedRelease | undefined> {
  const row = await db.selectFrom("releases").selectAll().where("revision_id", "=", revisionId).executeTakeFirst();
  if (!row) return undefined;
  const contents = row.sealed_contents === null ? undefined : (vault.unseal(row.sealed_contents) as ReleaseContents);
  return { name: row.name, namespace: row.namespace, contents };
}
