import type { RevisionFlag } from "../api/contract";
import { plural } from "../plan/wording";
import type { Reader } from "./store";

/** What looks like an accident in a source's current revision, as after a wrong path or a failed template. */
export async function flagsOf({ db }: Reader, source: string): Promise<RevisionFlag[]> {
  const objects = await db
    .selectFrom("objects")
    .select(db.fn.countAll().as("count"))
    .where("source", "=", source)
    .where("claim", "is not", null)
    .executeTakeFirstOrThrow();
  const deletes = await db
    .selectFrom("sources")
    .innerJoin("revision_members", "revision_members.revision_id", "sources.revision_id")
    .innerJoin("reconciliations", "reconciliations.id", "reconciliation_id")
    .select((row) => row.fn.countAll().as("count"))
    .where("sources.name", "=", source)
    .where("verdict", "=", "delete")
    .where("state", "not in", ["superseded", "resolved", "withdrawn"])
    .executeTakeFirstOrThrow();
  return flagsFor(Number(objects.count), Number(deletes.count));
}

export function flagsFor(held: number, deleted: number): RevisionFlag[] {
  const flags: RevisionFlag[] = [];
  if (held === 0) flags.push({ kind: "empty", message: "This revision holds no objects." });
  if (deleted > held) {
    const message = `This revision deletes ${deleted} of the source's ${plural(held + deleted, "object")}.`;
    flags.push({ kind: "deletes-most", message });
  }
  return flags;
}
