import type { ObjectRef } from "../manifest/identity";
import { chunksOf, pausedChunksOf } from "./db/bulk";
import { REF_COLUMNS, refFrom } from "./lists";
import type { Reader, Transaction } from "./store";

const DUE_STATES = ["approved", "applying"] as const;

/** A reconciliation that is approved and not frozen, or applying. A gate's is its requester's to write. */
export interface DueWrite {
  id: string;
  objectId: string;
  ref: ObjectRef;
  deletes: boolean;
  /** Null for any other write. One that has `begun` may have deleted its object. */
  recreate: "due" | "begun" | null;
  source: string;
  /** The one in which it was opened. */
  revisionId: string;
  hook: boolean;
  hasBegun: boolean;
  putsBack: boolean;
  message: string | null;
}

export async function dueWrites({ db }: Reader, cluster: string, source: string): Promise<DueWrite[]> {
  const rows = await db
    .selectFrom("reconciliations")
    .select(["id", "object_id", "state", "verdict", ...REF_COLUMNS, "revision_id", "hook", "puts_back", "message"])
    .where("state", "in", DUE_STATES)
    .where((row) => row.or([row("frozen", "=", 0), row("state", "=", "applying")]))
    .where("cluster", "=", cluster)
    .where("source", "=", source)
    .where("requester", "is", null)
    .execute();
  return rows.map((row) => ({
    id: row.id,
    objectId: row.object_id,
    ref: refFrom(row),
    deletes: row.verdict === "delete",
    recreate: row.verdict !== "recreate" ? null : row.state === "applying" ? "begun" : "due",
    source,
    revisionId: row.revision_id,
    hook: row.hook !== null,
    hasBegun: row.state === "applying",
    putsBack: row.puts_back === 1,
    message: row.message,
  }));
}

/** What `storeIntents` kept for a reconciliation. Null unless it is applying. */
export async function intentOf({ db, vault }: Reader, id: string): Promise<unknown> {
  const row = await db.selectFrom("reconciliations").select("sealed_intent").where("id", "=", id).executeTakeFirst();
  return row?.sealed_intent ? vault.unseal(row.sealed_intent) : null;
}

export async function sayWaiting({ db, changed }: Transaction, ids: readonly string[], message: string): Promise<void> {
  for (const chunk of chunksOf(ids)) {
    const { numUpdatedRows } = await db
      .updateTable("reconciliations")
      .set({ message, updated_at: new Date().toISOString() })
      .where("id", "in", chunk)
      .where("state", "in", DUE_STATES)
      .where((row) => row.or([row("message", "is", null), row("message", "<>", message)]))
      .executeTakeFirstOrThrow();
    if (numUpdatedRows > 0n) changed.add("reconciliations");
  }
}

/** Of these objects' open reconciliations, the deletes whose object is held again, and the others whose object is not. */
export async function abandonedAmong({ db }: Reader, objectIds: readonly string[]): Promise<string[]> {
  const ids = [];
  for await (const chunk of pausedChunksOf(objectIds)) {
    const rows = await db
      .selectFrom("reconciliations")
      .leftJoin("objects", "objects.id", "open_for")
      .select(["reconciliations.id", "reconciliations.verdict", "objects.id as row_id", "claim"])
      .where("open_for", "in", chunk)
      .execute();
    const abandoned = rows.filter((row) => row.row_id === null || (row.verdict === "delete") === (row.claim !== null));
    ids.push(...abandoned.map(({ id }) => id));
  }
  return ids;
}
