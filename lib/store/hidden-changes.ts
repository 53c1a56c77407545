import { maskText } from "../manifest/credential-text";
import { describeRef } from "../manifest/identity";
import type { RevisionFlag } from "../model/records";
import { listOf, plural } from "../text/wording";
import { chunksOf } from "./db/bulk";
import { REF_COLUMNS, refFrom } from "./lists";
import type { Reader, Transaction } from "./store";

/** What the rules made of one manifest's latest plan, as paths. */
export interface Overruled {
  objectId: string;
  manifestHash: string;
  /** Every difference that a rule keeps out of the cluster. */
  overruled: string[];
  /** Those of them that the manifest made. */
  hidden: string[];
}

const OBJECTS_NAMED = 3;

/**
 * Once an object is in sync its manifest counts as the previous one, and no later plan can tell that it brought a
 * change. So the first finding is stored, and it stands while a rule still overrules one of its fields.
 */
export async function noteOverruled({ db, changed }: Transaction, items: Overruled[]): Promise<undefined[]> {
  for (const chunk of chunksOf(items, 100)) {
    const latest = new Map(chunk.map((item) => [item.objectId, item]));
    const rows = await db
      .selectFrom("objects")
      .leftJoin("hidden_changes as it", "it.object_id", "objects.id")
      .select(["objects.id", "objects.manifest_hash", "objects.revision_id"])
      .select(["it.manifest_hash as found_in", "it.revision_id as found_at", "it.paths"])
      .where("objects.id", "in", [...latest.keys()])
      .execute();
    const outdated = [];
    const found = [];
    for (const { id, manifest_hash, revision_id, found_in, found_at, paths: stored } of rows) {
      const item = latest.get(id);
      if (item?.manifestHash !== manifest_hash) continue;
      const isSame = found_in === manifest_hash;
      const earlier = isSame ? (JSON.parse(stored ?? "[]") as string[]) : [];
      const hidden = chunk.flatMap((one) =>
        one.objectId === id && one.manifestHash === manifest_hash ? one.hidden : [],
      );
      const paths = item.overruled.filter((path) => earlier.includes(path) || hidden.includes(path));
      if (isSame && JSON.stringify(paths) === stored) continue;
      if (stored !== null) outdated.push(id);
      const revision = (isSame && found_at) || revision_id;
      if (paths.length > 0)
        found.push({ object_id: id, manifest_hash, revision_id: revision, paths: JSON.stringify(paths) });
    }
    if (outdated.length > 0) await db.deleteFrom("hidden_changes").where("object_id", "in", outdated).execute();
    if (found.length > 0) await db.insertInto("hidden_changes").values(found).execute();
    if (outdated.length + found.length > 0) changed.add("objects").add("sources");
  }
  return items.map(() => undefined);
}

/** Says which changes of the source's current revision a rule keeps out of the cluster, if there are any. */
export async function hiddenByRule({ db }: Reader, source: string): Promise<RevisionFlag[]> {
  const hidden = db
    .selectFrom("hidden_changes as it")
    .innerJoin("objects", "objects.id", "it.object_id")
    .where("source", "=", source)
    .whereRef("it.revision_id", "=", "objects.revision_id");
  const rows = await hidden
    .select([...REF_COLUMNS, "paths"])
    .orderBy("sort_key")
    .limit(OBJECTS_NAMED)
    .execute();
  if (rows.length === 0) return [];
  const { count } = await hidden.select(db.fn.countAll().as("count")).executeTakeFirstOrThrow();
  const places = rows.map((row) => {
    // The message goes into share links and pull requests, and an item's key may be an address with a password.
    const paths = (JSON.parse(row.paths) as string[]).map((path) => maskText(path));
    return `${listOf(paths, 3)} of ${describeRef(refFrom(row))}`;
  });
  const others = Number(count) - rows.length;
  const where = [...places, ...(others > 0 ? [`and fields of ${plural(others, "more object")}`] : [])].join("; ");
  return [{ kind: "hidden-by-rule", message: `The manifests changed fields that a rule holds back: ${where}.` }];
}
