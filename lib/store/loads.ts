import type { KubeObject, ObjectRef } from "../manifest/identity";
import type { HelmSettings } from "../model/records";
import { pausedChunksOf } from "./db/bulk";
import { loadObjects } from "./desired";
import type { Reader, Transaction } from "./store";

export type InlineValues = HelmSettings["values"];

/** A chart's inline values may hold passwords, so they are kept encrypted, and apart from the settings. */
export async function saveInlineValues({ db, vault }: Transaction, name: string, values: InlineValues): Promise<void> {
  await db
    .updateTable("sources")
    .set({ sealed_values: values ? vault.seal(values) : null })
    .where("name", "=", name)
    .execute();
}

export async function inlineValues({ db, vault }: Reader, name: string): Promise<InlineValues> {
  const row = await db.selectFrom("sources").select("sealed_values").where("name", "=", name).executeTakeFirst();
  return row?.sealed_values ? (vault.unseal(row.sealed_values) as InlineValues) : undefined;
}

/** A keyed hash of what the source's current revision was rendered from. Null if it was pushed. */
export async function inputsHash({ db }: Reader, name: string): Promise<string | null> {
  const row = await db.selectFrom("sources").select("inputs_hash").where("name", "=", name).executeTakeFirst();
  return row?.inputs_hash ?? null;
}

export async function saveInputsHash({ db }: Transaction, name: string, hash: string | null): Promise<void> {
  await db.updateTable("sources").set({ inputs_hash: hash }).where("name", "=", name).execute();
}

export async function lastCommit({ db }: Reader, name: string): Promise<string | null> {
  const row = await db.selectFrom("sources").select("last_commit").where("name", "=", name).executeTakeFirst();
  return row?.last_commit ?? null;
}

export async function saveLastCommit({ db }: Transaction, name: string, hash: string | null): Promise<void> {
  await db.updateTable("sources").set({ last_commit: hash }).where("name", "=", name).execute();
}

/** When the source's folder last changed, or null if it has since been quiet for long enough. */
export async function stirredAt({ db }: Reader, name: string): Promise<number | null> {
  const row = await db.selectFrom("sources").select("stirred_at").where("name", "=", name).executeTakeFirst();
  return row?.stirred_at ? Date.parse(row.stirred_at) : null;
}

export async function saveStirredAt({ db }: Transaction, name: string, time: Date | null): Promise<void> {
  await db
    .updateTable("sources")
    .set({ stirred_at: time?.toISOString() ?? null })
    .where("name", "=", name)
    .execute();
}

/** Records, by object id, the file that each came from. */
export async function saveFiles({ db }: Transaction, files: Map<string, string | null>): Promise<void> {
  const moved = new Map<string | null, string[]>();
  for await (const chunk of pausedChunksOf([...files.keys()]))
    for (const row of await db.selectFrom("objects").select(["id", "file"]).where("id", "in", chunk).execute()) {
      const file = files.get(row.id);
      if (file !== undefined && file !== row.file && !moved.get(file)?.push(row.id)) moved.set(file, [row.id]);
    }
  for (const [file, ids] of moved)
    for await (const chunk of pausedChunksOf(ids))
      await db.updateTable("objects").set({ file }).where("id", "in", chunk).execute();
}

/** The manifests that a source holds for a cluster, each with the file that it came from. */
export async function heldManifests(
  reader: Reader,
  source: string,
  cluster: string,
): Promise<{ ref: ObjectRef; file: string; manifest: KubeObject; previous: KubeObject | undefined }[]> {
  const rows = await reader.db
    .selectFrom("objects")
    .select(["id", "file"])
    .where("source", "=", source)
    .where("cluster", "=", cluster)
    .where("claim", "is not", null)
    .execute();
  const files = new Map(rows.map(({ id, file }) => [id, file]));
  return (await loadObjects(reader, [...files.keys()])).map(({ id, ref, manifest, previous }) => ({
    ref,
    file: files.get(id) ?? "",
    manifest,
    previous: previous?.manifest,
  }));
}
