import { parseJson, printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import { may } from "../model/may";
import {
  MAX_UNPLANNED_LISTED,
  revisionRowSchema,
  type Page,
  type Revision,
  type RevisionFlag,
  type RevisionOrigin,
  type RevisionQuery,
  type RevisionRow,
} from "../model/records";
import { VERDICTS, type Verdict } from "../plan/types";
import type { Submitter } from "../policy/judge";
import { plural } from "../text/wording";
import { nameOf, type Actor } from "./audit";
import type { Tables } from "./db/tables";
import { hiddenByRule } from "./hidden-changes";
import { readPage } from "./lists";
import { listObjects } from "./objects";
import { alertsIn, courseOf, type Course } from "./outcomes";
import { objectAsSeen } from "./as-seen";
import { findSource, type StoredSource } from "./sources";
import type { Reader, Transaction } from "./store";
import { submitterText } from "./submissions";
import { cautionsOf } from "./ways-back";

interface NewRevision {
  id: string;
  contentHash: string;
  origin: RevisionOrigin;
  by: Actor;
  authors?: Submitter[];
}

/** What only the source's objects can tell, and they move on with the next revision. */
interface Standing {
  /** By namespace, so that it can be counted again for someone who sees only some. */
  tally: { namespace: string; verdict: Verdict; count: number }[];
  flags: Revision["flags"];
  unplanned: Revision["unplanned"];
}

type ShownStanding = Pick<Revision, "counts" | "flags" | "namespaces" | "unplanned">;

async function revisionOf(reader: Reader, row: Tables["revisions"]): Promise<RevisionRow & ShownStanding & Course> {
  const currentId = (await findSource(reader, row.source))?.revisionId ?? null;
  const revision = {
    id: row.id,
    source: row.source,
    cluster: row.cluster,
    origin: JSON.parse(row.origin) as RevisionOrigin,
    createdBy: row.created_by,
    createdAt: row.created_at,
    current: currentId === row.id,
    currentId,
    ...shownStanding(
      reader,
      row,
      row.standing === null ? await standingOf(reader, row.source) : (parseJson(row.standing) as unknown as Standing),
    ),
  };
  return { ...revision, ...(await courseOf(reader, revision)) };
}

export async function getRevisionRow(reader: Reader, id: string): Promise<RevisionRow & ShownStanding & Course> {
  const row = await reader.db.selectFrom("revisions").selectAll().where("id", "=", id).executeTakeFirst();
  if (!row) throw new ApiError("not-found", "There is no such revision.");
  return revisionOf(reader, row);
}

/** Newest first. */
export async function listRevisions(reader: Reader, query: RevisionQuery): Promise<Page<RevisionRow>> {
  let select = reader.db.selectFrom("revisions").selectAll();
  if (query.source !== undefined) select = select.where("source", "=", query.source);
  if (query.only === "stopped")
    select = select.where("id", "in", ["", ...(await alertsIn(reader)).map(({ revisionId }) => revisionId)]);
  const { items, nextCursor } = await readPage(select, query, ["id", "desc"], (row) => revisionOf(reader, row));
  return { items: (await Promise.all(items)).map((item) => revisionRowSchema.parse(item)), nextCursor };
}

export async function revisionHash({ db }: Reader, id: string): Promise<string> {
  const row = await db.selectFrom("revisions").select("content_hash").where("id", "=", id).executeTakeFirstOrThrow();
  return row.content_hash;
}

export async function originOf({ db }: Reader, id: string): Promise<RevisionOrigin> {
  const row = await db.selectFrom("revisions").select("origin").where("id", "=", id).executeTakeFirstOrThrow();
  return JSON.parse(row.origin) as RevisionOrigin;
}

/** Keeps how the source's current revision stands, for its page. Call it before the objects change. */
export async function closeRevision(transaction: Transaction, { name, revisionId }: StoredSource): Promise<void> {
  if (revisionId === null) return;
  const standing = printJson(await standingOf(transaction, name));
  await transaction.db.updateTable("revisions").set({ standing }).where("id", "=", revisionId).execute();
}

export async function addRevision(
  { db }: Transaction,
  { name, cluster }: StoredSource,
  { id, contentHash, origin, by, authors }: NewRevision,
): Promise<void> {
  await db
    .insertInto("revisions")
    .values({
      id,
      source: name,
      cluster,
      content_hash: contentHash,
      origin: JSON.stringify(origin),
      submitter: submitterText(by),
      authors: authors ? JSON.stringify(authors) : null,
      created_by: nameOf(by),
      created_at: new Date().toISOString(),
    })
    .execute();
}

async function standingOf(reader: Reader, source: string): Promise<Standing> {
  const { db } = reader;
  const rows = await db
    .selectFrom("objects")
    .select(["namespace", "verdict", db.fn.countAll().as("count")])
    .where("source", "=", source)
    .groupBy(["namespace", "verdict"])
    .execute();
  const unplanned = await listObjects(reader, {
    source,
    verdict: ["invalid", "unknown", "orphaned", "skipped"],
    limit: MAX_UNPLANNED_LISTED,
  });
  return {
    tally: rows.map((row) => ({ ...row, count: Number(row.count) })),
    flags: await flagsOf(reader, source),
    unplanned: unplanned.items,
  };
}

function shownStanding(
  { grants }: Reader,
  place: { cluster: string; source: string },
  { tally, flags, unplanned }: Standing,
): ShownStanding {
  const isSeen = ({ namespace }: { namespace: string | null }): boolean =>
    !grants || may({ grants }, "viewer", { ...place, namespace: namespace || null });
  const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Revision["counts"];
  const namespaces = new Set<string>();
  for (const { namespace, verdict, count } of tally.filter(isSeen)) {
    counts[verdict] += count;
    if (namespace !== "" && verdict !== "orphaned") namespaces.add(namespace);
  }
  // A flag counts across namespaces. To someone who sees only some, a revision may merely look empty.
  const isTold = ({ kind, namespace }: RevisionFlag): boolean =>
    namespace === undefined && kind !== "empty" ? tally.every(isSeen) : isSeen({ namespace: namespace ?? null });
  return {
    counts,
    flags: flags.filter(isTold),
    namespaces: [...namespaces].sort(),
    unplanned: unplanned.filter(isSeen).map((object) => objectAsSeen({ grants }, object)),
  };
}

/** What a rule hides of a source's current revision, and what looks like an accident, as after a wrong path. */
export async function flagsOf(reader: Reader, source: string): Promise<RevisionFlag[]> {
  const { db } = reader;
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
    .select((row) => ["verdict", row.fn.count("reconciliations.object_id").distinct().as("count")])
    .where("sources.name", "=", source)
    .where("state", "not in", ["superseded", "resolved", "withdrawn"])
    .groupBy("verdict")
    .execute();
  const countOf = (wanted: string): number => Number(changes.find(({ verdict }) => verdict === wanted)?.count ?? 0);
  const accidents = flagsFor(Number(objects.count), { create: countOf("create"), delete: countOf("delete") });
  return [...accidents, ...(await hiddenByRule(reader, source)), ...(await cautionsOf(reader, source))];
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
