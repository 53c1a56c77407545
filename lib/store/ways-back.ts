import { mapInSlices } from "../async/give-way";
import type { KubeObject } from "../manifest/identity";
import type { Manifest } from "../manifest/parse";
import type { RevisionFlag } from "../model/records";
import { pausedChunksOf } from "./db/bulk";
import type { Reader, Transaction } from "./store";

/** A manifest as its object's row holds it, still encrypted. */
interface Sealed {
  hash: string;
  file: string | null;
  sealed: string;
}

/** What the next revision did to a revision's manifests. Only that is kept, since most of them stay the same. */
interface WayBack {
  /** By hash. */
  added: string[];
  removed: Sealed[];
}

/** What a source that is rolled back would otherwise load. The rollback holds while it still would. */
export interface Hold {
  /** The revision that it went back to. */
  to: string;
  /** Keyed hashes: of the source's own manifests, and of what they were rendered from. */
  manifests: string;
  inputs: string | null;
}

async function sealedManifests({ db }: Reader, objectIds: readonly string[]): Promise<Sealed[]> {
  const all: Sealed[] = [];
  const rows = db.selectFrom("objects").select(["manifest_hash as hash", "file", "sealed_manifest as sealed"]);
  for await (const chunk of pausedChunksOf(objectIds)) all.push(...(await rows.where("id", "in", chunk).execute()));
  return all;
}

/** For a revision that is about to be replaced by manifests with these hashes. */
export async function wayBackFrom(
  reader: Reader,
  heads: readonly { id: string; hash: string; claim: string | null }[],
  next: readonly string[],
): Promise<WayBack> {
  const held = new Map(heads.filter(({ claim }) => claim !== null).map(({ hash, id }) => [hash, id]));
  const added = next.filter((hash) => !held.has(hash));
  for (const hash of next) held.delete(hash);
  return { added, removed: await sealedManifests(reader, [...held.values()]) };
}

export async function saveWayBack(
  { db }: Transaction,
  source: string,
  revisionId: string,
  way: WayBack,
): Promise<void> {
  await db
    .insertInto("ways_back")
    .values({ revision_id: revisionId, source, changes: JSON.stringify(way) })
    .execute();
}

/** Ways back go only from the oldest on, so a revision that has its own has all the later ones too. */
export async function hasWayBack({ db }: Reader, revisionId: string): Promise<boolean> {
  const way = db.selectFrom("ways_back").select("revision_id").where("revision_id", "=", revisionId);
  return (await way.executeTakeFirst()) !== undefined;
}

/** The revisions of a source that have been replaced, from this one on, oldest first. Retention may have removed some. */
export async function replacedFrom(
  { db }: Reader,
  source: string,
  revisionId: string,
): Promise<{ id: string; isKept: boolean }[]> {
  const rows = await db
    .selectFrom("ways_back")
    .leftJoin("revisions", "revisions.id", "revision_id")
    .select(["revision_id", "revisions.id as kept"])
    .where("ways_back.source", "=", source)
    .where("revision_id", ">=", revisionId)
    .orderBy("revision_id")
    .execute();
  return rows.map(({ revision_id: id, kept }) => ({ id, isKept: kept !== null }));
}

/** An earlier revision's manifests, or null if they are not kept. `heldIds` are the objects that its source holds now. */
export async function manifestsAt(
  reader: Reader,
  { source, revisionId, heldIds }: { source: string; revisionId: string; heldIds: readonly string[] },
): Promise<Manifest[] | null> {
  const { db, vault } = reader;
  const manifests = new Map((await sealedManifests(reader, heldIds)).map((each) => [each.hash, each]));
  for (const { id } of (await replacedFrom(reader, source, revisionId)).reverse()) {
    const row = await db.selectFrom("ways_back").select("changes").where("revision_id", "=", id).executeTakeFirst();
    if (!row) break;
    const { added, removed } = JSON.parse(row.changes) as WayBack;
    for (const hash of added) manifests.delete(hash);
    for (const each of removed) manifests.set(each.hash, each);
    if (id !== revisionId) continue;
    return mapInSlices([...manifests.values()], ({ sealed, file }) => ({
      object: vault.unseal(sealed) as KubeObject,
      origin: { file: file ?? undefined, document: 1, line: 1 },
    }));
  }
  return null;
}

/** Removes those that lead to no revision that is still kept. */
export async function trimWaysBack({ db }: Transaction): Promise<void> {
  await db
    .deleteFrom("ways_back")
    .where((way) =>
      way.not(
        way.exists(
          way
            .selectFrom("revisions")
            .innerJoin("ways_back as own", "own.revision_id", "revisions.id")
            .select("revisions.id")
            .whereRef("own.source", "=", "ways_back.source")
            .whereRef("own.revision_id", "<=", "ways_back.revision_id"),
        ),
      ),
    )
    .execute();
}

export async function holdOf({ db }: Reader, source: string): Promise<Hold | null> {
  const row = await db.selectFrom("sources").select("hold").where("name", "=", source).executeTakeFirst();
  return row ? holdIn(row) : null;
}

export function holdIn({ hold }: { hold: string | null }): Hold | null {
  return hold ? (JSON.parse(hold) as Hold) : null;
}

export async function saveHold({ db }: Transaction, source: string, hold: Hold | null): Promise<void> {
  await db
    .updateTable("sources")
    .set({ hold: hold && JSON.stringify(hold) })
    .where("name", "=", source)
    .execute();
}

export async function saveCautions({ db }: Transaction, revisionId: string, flags: RevisionFlag[]): Promise<void> {
  await db
    .updateTable("revisions")
    .set({ cautions: JSON.stringify(flags) })
    .where("id", "=", revisionId)
    .execute();
}

/** What the source's current revision cannot undo, if that is a rollback. */
export async function cautionsOf({ db }: Reader, source: string): Promise<RevisionFlag[]> {
  const row = await db
    .selectFrom("sources")
    .innerJoin("revisions", "revisions.id", "sources.revision_id")
    .select("cautions")
    .where("sources.name", "=", source)
    .executeTakeFirst();
  return JSON.parse(row?.cautions ?? "[]") as RevisionFlag[];
}
