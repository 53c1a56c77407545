import type { SelectQueryBuilder } from "kysely";
import type { MarkedWriters } from "../kinds/managers";
import { parseJson, printJson } from "../manifest/json-text";
import {
  MAX_WRITERS_LISTED,
  MAX_WRITTEN_LISTED,
  type Writer,
  type WriterState,
  type WrittenField,
} from "../model/records";
import { appendAudit, nameOf, type Actor } from "./audit";
import { chunksOf } from "./db/bulk";
import type { Tables } from "./db/tables";
import { REF_COLUMNS, refFrom } from "./lists";
import type { Reader, Transaction } from "./store";

/** What one unknown manager has added to one object, as of now. */
export interface Writing {
  objectId: string;
  manager: string;
  paths: string[];
  /** Null while the object has never been in sync: what it holds by then is no news. */
  describe: (() => WrittenField[]) | null;
}

const STATE_WORDS = { new: "new", expected: "expected", person: "a person" };

/** A path that was not there the last time is news, and the first few of those are kept for the notice. */
export async function noteWritings({ db, changed }: Transaction, writings: Writing[]): Promise<undefined[]> {
  const keyOf = (objectId: string, manager: string): string => `${objectId} ${manager}`;
  for (const chunk of chunksOf(writings, 100)) {
    const ids = chunk.map(({ objectId }) => objectId);
    const objects = await db.selectFrom("objects").select("id").where("id", "in", ids).execute();
    const stored = await db.selectFrom("writings").selectAll().where("object_id", "in", ids).execute();
    const known = new Map(stored.map((row) => [keyOf(row.object_id, row.manager), row]));
    const rows = new Map<string, Tables["writings"]>();
    for (const writing of chunk.filter(({ objectId }) => objects.some(({ id }) => id === objectId))) {
      const key = keyOf(writing.objectId, writing.manager);
      const before = rows.get(key) ?? known.get(key);
      const row = rowAfter(before, writing);
      if (row.paths !== before?.paths) rows.set(key, row);
      if (row.fields !== (before?.fields ?? "[]")) changed.add("writers");
    }
    if (rows.size === 0) continue;
    await db
      .insertInto("writings")
      .values([...rows.values()])
      .onConflict((conflict) =>
        conflict.columns(["object_id", "manager"]).doUpdateSet((row) => ({
          paths: row.ref("excluded.paths"),
          fields: row.ref("excluded.fields"),
          seen_at: row.ref("excluded.seen_at"),
        })),
      )
      .execute();
  }
  return writings.map(() => undefined);
}

function rowAfter(before: Tables["writings"] | undefined, writing: Writing): Tables["writings"] {
  const shown = fieldsIn(before?.fields ?? "[]");
  const known = new Set([...(JSON.parse(before?.paths ?? "[]") as string[]), ...shown.map(({ path }) => path)]);
  const hasNews = shown.length < MAX_WRITTEN_LISTED && writing.paths.some((path) => !known.has(path));
  const news = hasNews ? (writing.describe?.() ?? []).filter(({ path }) => !known.has(path)) : [];
  return {
    object_id: writing.objectId,
    manager: writing.manager,
    paths: JSON.stringify(writing.paths),
    fields: printJson([...shown, ...news].slice(0, MAX_WRITTEN_LISTED)),
    seen_at: before?.seen_at ?? (news.length > 0 ? new Date().toISOString() : null),
  };
}

function fieldsIn(column: string): WrittenField[] {
  return parseJson(column) as WrittenField[];
}

/** A reader with limits finds only the writers that added to objects which it may view. */
export async function listWriters(reader: Reader, only: { state?: WriterState; manager?: string }): Promise<Writer[]> {
  const { db, grants } = reader;
  const seen = await newsIn(reader)
    .select(["manager", db.fn.countAll().as("count"), db.fn.min("seen_at").as("first")])
    .groupBy("manager")
    .orderBy("first")
    .orderBy("manager")
    .execute();
  const sightings = new Map(seen.map((row) => [row.manager, row]));
  const marked = await db.selectFrom("writers").selectAll().orderBy("manager").execute();
  const marks = new Map(marked.filter((row) => !grants || sightings.has(row.manager)).map((row) => [row.manager, row]));

  const heads = [...[...sightings.keys()].filter((manager) => !marks.has(manager)), ...marks.keys()]
    .map((manager) => ({ manager, state: marks.get(manager)?.state ?? ("new" as const) }))
    .filter(({ manager, state }) => state === (only.state ?? state) && manager === (only.manager ?? manager));
  const writers = heads.slice(0, MAX_WRITERS_LISTED).map(async ({ manager, state }) => ({
    manager,
    state,
    objects: await objectsOf(reader, manager),
    objectCount: Number(sightings.get(manager)?.count ?? 0),
    firstSeenAt: sightings.get(manager)?.first ?? null,
    markedBy: marks.get(manager)?.marked_by ?? null,
    markedAt: marks.get(manager)?.marked_at ?? null,
  }));
  return Promise.all(writers);
}

function newsIn({ db }: Reader): SelectQueryBuilder<Tables, "writings" | "objects", object> {
  return db.selectFrom("writings").innerJoin("objects", "objects.id", "object_id").where("seen_at", "is not", null);
}

async function objectsOf(reader: Reader, manager: string): Promise<Writer["objects"]> {
  const rows = await newsIn(reader)
    .select(["id", "source", "cluster", ...REF_COLUMNS, "fields", "seen_at"])
    .where("manager", "=", manager)
    .orderBy("seen_at")
    .orderBy("sort_key")
    .limit(MAX_WRITTEN_LISTED)
    .execute();
  return rows.map((row) => ({
    id: row.id,
    source: row.source,
    cluster: row.cluster,
    ...refFrom(row),
    seenAt: row.seen_at ?? "",
    fields: fieldsIn(row.fields),
  }));
}

export async function markedWriters({ db }: Reader): Promise<Required<MarkedWriters>> {
  const rows = await db.selectFrom("writers").select(["manager", "state"]).orderBy("manager").execute();
  const named = (wanted: WriterState): string[] => rows.filter(({ state }) => state === wanted).map((it) => it.manager);
  return { people: named("person"), expected: named("expected") };
}

/** `new` takes the mark away. A mark that changes nothing is not recorded. */
export async function markWriter(
  transaction: Transaction,
  manager: string,
  state: WriterState,
  by: Actor,
): Promise<void> {
  const { db, changed } = transaction;
  const before = await db.selectFrom("writers").select("state").where("manager", "=", manager).executeTakeFirst();
  const was = before?.state ?? "new";
  if (was === state) return;
  await db.deleteFrom("writers").where("manager", "=", manager).execute();
  if (state !== "new") {
    const mark = { manager, state, marked_by: nameOf(by), marked_at: new Date().toISOString() };
    await db.insertInto("writers").values(mark).execute();
  }
  const summary = `The writer ${manager} was marked as ${STATE_WORDS[state]}`;
  await appendAudit(transaction, { type: "writer-marked", by, summary, message: `It was ${STATE_WORDS[was]}.` });
  changed.add("writers");
}
