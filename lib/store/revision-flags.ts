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
  const changes = await db
    .selectFrom("sources")
    .innerJoin("revision_members", "revision_members.revision_id", "sources.revision_id")
    .innerJoin("reconciliations", "reconciliations.id", "reconciliation_id")
    .select((row) => ["verdict", row.fn.countAll().as("count")])
    .where("sources.name", "=", source)
    .where("state", "not in", ["superseded", "resolved", "withdrawn"])
    .groupBy("verdict")
    .execute();
  const countOf = (wanted: string): number => Number(changes.find(({ verdict }) => verdict === wanted)?.count ?? 0);
  return flagsFor(Number(objects.count), { create: countOf("create"), delete: countOf("delete") });
}

export function flagsFor(
  held: number,
  { create, delete: deleted }: Record<"create" | "delete", number>,
): RevisionFlag[] {
  const flags: RevisionFlag[] = [];
  if (held === 0) flags.push({ kind: "empty", message: "This revision holds no objects." });
  // What it creates does not make up for what it deletes: a wrong path or namespace does both.
  const staying = Math.max(held - create, 0);
  if (deleted > staying) {
    const message = `This revision deletes ${deleted} of the source's ${plural(staying + deleted, "object")}.`;
    flags.push({ kind: "deletes-most", message });
  }
  return flags;
}
