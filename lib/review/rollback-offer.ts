import type { Revision, RevisionRow } from "../model/records";
import { whyNoRollback } from "../model/source-rights";
import { getRevisionRow } from "../store/revisions";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";
import { hasWayBack } from "../store/ways-back";

export const NOT_KEPT = "That revision's manifests are not kept, so there is no way back to it.";

/** Null where going back means nothing: from a revision that has not failed, or in a source that does not write. */
export async function rollbackFrom(reader: Reader, revision: RevisionRow): Promise<Revision["rollback"]> {
  const source = await findSource(reader, revision.source);
  if (!source || whyNoRollback(source) !== null) return null;
  const target = revision.current ? await soundBefore(reader, revision) : revision;
  if (!target) return null;
  const { id, origin, createdBy, createdAt } = target;
  return { to: { id, origin, createdBy, createdAt }, whyNot: (await hasWayBack(reader, id)) ? null : NOT_KEPT };
}

/** For a revision that has failed: the last that ended healthy, or else the last that nothing speaks against. */
async function soundBefore(reader: Reader, { id, source }: RevisionRow): Promise<RevisionRow | undefined> {
  const { db } = reader;
  const own = await db.selectFrom("progress").select("outcome").where("revision_id", "=", id).executeTakeFirst();
  if (own?.outcome !== "failed") return undefined;
  const earlier = db
    .selectFrom("ways_back")
    .innerJoin("revisions", "revisions.id", "ways_back.revision_id")
    .leftJoin("progress", "progress.revision_id", "revisions.id")
    .select("revisions.id")
    .where("ways_back.source", "=", source)
    .orderBy("ways_back.revision_id", "desc")
    .limit(1);
  const found =
    (await earlier.where("outcome", "=", "healthy").executeTakeFirst()) ??
    (await earlier
      .where((row) => row.or([row("outcome", "is", null), row("outcome", "not in", ["failed", "rejected"])]))
      .executeTakeFirst());
  return found && getRevisionRow(reader, found.id);
}
