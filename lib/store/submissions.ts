import { sql } from "kysely";
import type { Submitter } from "../policy/judge";
import { expiryOf } from "../rules/rule";
import type { Actor } from "./audit";
import { pausedChunksOf } from "./db/bulk";
import { nextId } from "./ids";
import { findSource } from "./sources";
import type { Reader, Transaction } from "./store";

/** A plan that was made after the edit has reached the cluster. */
const IS_SETTLED = sql<boolean>`exists (select 1 from reconciliations as it
  where it.object_id = edits.object_id and it.id > edits.edit_id and it.state in ('applied', 'resolved'))`;

export type { Submitter };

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

/**
 * Notes a change to a source's settings or rules against all its objects, and gives its id. Which plans it changed is
 * known only once they are made again, so until `narrowEdit` it counts for every new one.
 */
export async function addEdit({ db }: Transaction, source: string, by: Actor): Promise<string | null> {
  const [submitter, id] = [submitterText(by), nextId()];
  if (submitter === null) return null;
  const objects = db
    .selectFrom("objects")
    .select([
      "id",
      sql<string>`cast(${id} as text)`.as("edit_id"),
      sql<string>`cast(${submitter} as text)`.as("submitter"),
    ])
    .where("source", "=", source)
    .where("requester", "is", null);
  await db.insertInto("edits").columns(["object_id", "edit_id", "submitter"]).expression(objects).execute();
  return id;
}

/** Once the source is planned again, forgets the edit wherever it left the plan as it was, or nothing to write. */
export async function narrowEdit({ db }: Transaction, editId: string): Promise<void> {
  const isUnaffected = sql<boolean>`exists (select 1 from objects where objects.id = edits.object_id
    and verdict not in ('unknown', 'invalid')
    and not exists (select 1 from reconciliations as it where it.open_for = objects.id
      and (it.id > edits.edit_id or it.state = 'applying')))`;
  await db
    .deleteFrom("edits")
    .where((row) => row.or([row.and([row("edit_id", "=", editId), isUnaffected]), IS_SETTLED]))
    .execute();
}

export async function submittersOf(reader: Reader, objectId: string, reconciliationId: string): Promise<Submitter[]> {
  const { db } = reader;
  const object = await db
    .selectFrom("objects")
    .select(["source", "requester", "claim", "manifest_hash", "previous_hash"])
    .where("id", "=", objectId)
    .executeTakeFirst();
  if (object?.requester) return [asSubmitter(object.requester)];
  const revisions = await db
    .selectFrom("submissions")
    .innerJoin("revisions", "revisions.id", "revision_id")
    .select(["submitter", "authors"])
    .where("object_id", "=", objectId)
    .execute();
  const edits = await db
    .selectFrom("edits")
    .select("submitter")
    .where("object_id", "=", objectId)
    .where("edit_id", "<", reconciliationId)
    .where((row) => row.not(IS_SETTLED))
    .execute();
  // A first load's authors may be the whole team, who could otherwise never again put a drifted object right.
  const hasArrived = object && object.claim !== null && object.manifest_hash === object.previous_hash;
  const authors = revisions.flatMap((revision) => JSON.parse(revision.authors ?? "[]") as Submitter[]);
  const all = [
    ...(hasArrived ? await withExpiredRule(reader, object.source, authors) : authors),
    ...[...revisions, ...edits].flatMap(({ submitter }) => (submitter ? [JSON.parse(submitter) as Submitter] : [])),
  ];
  return [...new Map(all.map((one) => [one.person, one])).values()].sort((a, b) => (a.person < b.person ? -1 : 1));
}

/**
 * A Kubernetes user is known to be a person by an email address, before which the API server may put a prefix, or by
 * `ISSUER#SUBJECT`, which is how both name someone by default.
 */
function asSubmitter(requester: string): Submitter {
  const email = requester.includes("@") ? (requester.split(/[:#]/).at(-1) ?? null) : null;
  if (email === null && /^https:\/\/.+#./.test(requester)) return { person: requester, name: requester, email };
  return { person: `kubernetes:${requester}`, name: requester, email };
}

/** An author's own rule may have made their change look as if it had arrived, until the rule expired. */
async function withExpiredRule(reader: Reader, source: string, authors: Submitter[]): Promise<Submitter[]> {
  const rules = authors.length > 0 ? ((await findSource(reader, source))?.keptRules ?? []) : [];
  // Someone with a verified address is named by it.
  const makers = rules.filter((rule) => expiryOf(rule) <= Date.now()).map(({ createdBy }) => createdBy?.toLowerCase());
  return authors.filter(({ email }) => email && makers.includes(email.toLowerCase()));
}
