import { sql } from "kysely";
import type { Submitter } from "../policy/judge";
import type { Actor } from "./audit";
import { pausedChunksOf } from "./chunks";
import type { Reader, Transaction } from "./store";

/** For a revision's `submitter` column. */
export function submitterText(by: Actor): string | null {
  if (typeof by === "string") return null;
  return JSON.stringify({ person: by.person, name: by.name, email: by.email ?? null } satisfies Submitter);
}

/**
 * Call it before these objects' manifests change. Earlier revisions stay noted unless their manifest has reached the
 * cluster, so that having someone else push on top of a change does not make it theirs.
 */
export async function forgetSettledSubmissions({ db }: Transaction, objectIds: readonly string[]): Promise<void> {
  for await (const chunk of pausedChunksOf(objectIds)) {
    const settled = db
      .selectFrom("objects")
      .select("id")
      .where("id", "in", chunk)
      .whereRef("previous_hash", "=", "manifest_hash");
    await db.deleteFrom("submissions").where("object_id", "in", settled).execute();
  }
}

/** Notes the revision that changed or dropped these objects' manifests. */
export async function addSubmissions(
  { db }: Transaction,
  revisionId: string,
  objectIds: readonly string[],
): Promise<void> {
  for await (const chunk of pausedChunksOf(objectIds)) {
    await db
      .insertInto("submissions")
      .columns(["object_id", "revision_id"])
      .expression(
        db
          .selectFrom("objects")
          .select(["id", sql<string>`cast(${revisionId} as text)`.as("revision_id")])
          .where("id", "in", chunk),
      )
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function submittersOf({ db }: Reader, objectId: string): Promise<Submitter[]> {
  const object = await db.selectFrom("objects").select("requester").where("id", "=", objectId).executeTakeFirst();
  if (object?.requester) return [asSubmitter(object.requester)];
  const rows = await db
    .selectFrom("submissions")
    .innerJoin("revisions", "revisions.id", "revision_id")
    .select("submitter")
    .distinct()
    .where("object_id", "=", objectId)
    .orderBy("submitter")
    .execute();
  return rows.flatMap(({ submitter }) => (submitter === null ? [] : [JSON.parse(submitter) as Submitter]));
}

/** A Kubernetes user is known to be a person only by an email address, before which the API server may put a prefix. */
function asSubmitter(requester: string): Submitter {
  const email = requester.includes("@") ? (requester.split(/[:#]/).at(-1) ?? null) : null;
  return { person: `kubernetes:${requester}`, name: requester, email };
}
