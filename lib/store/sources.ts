import { parseJson, printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import type { Page, PageQuery, Source, SourceSettings, SourceState } from "../model/records";
import type { Tables } from "./db/tables";
import { abandonDrifts } from "./drifts";
import { countVerdicts } from "./facets";
import { readPage } from "./lists";
import type { Reader, Transaction } from "./store";
import { holdOf } from "./ways-back";

export type StoredSource = SourceSettings & SourceState;

function sourceOf(row: Tables["sources"]): StoredSource {
  const settings = parseJson(row.settings) as unknown as SourceSettings & Pick<Source, "keptRules" | "declaredIn">;
  return {
    ...settings,
    name: row.name,
    cluster: row.cluster,
    revisionId: row.revision_id,
    checkedAt: row.checked_at,
    lastError: row.last_error,
  };
}

export async function allSources({ db }: Reader): Promise<StoredSource[]> {
  return (await db.selectFrom("sources").selectAll().execute()).map(sourceOf);
}

export async function findSource({ db }: Reader, name: string): Promise<StoredSource | undefined> {
  const row = await db.selectFrom("sources").selectAll().where("name", "=", name).executeTakeFirst();
  return row && sourceOf(row);
}

export async function getSource(reader: Reader, name: string): Promise<Source> {
  const source = await findSource(reader, name);
  if (!source) throw new ApiError("not-found", `There is no source named ${JSON.stringify(name)}.`);
  return withState(reader, source);
}

async function withState(reader: Reader, source: StoredSource): Promise<Source> {
  const hold = await holdOf(reader, source.name);
  return { ...source, ...(hold && { rolledBackTo: hold.to }), counts: await countVerdicts(reader, source.name) };
}

export async function listSources(reader: Reader, query: PageQuery): Promise<Page<Source>> {
  const select = reader.db.selectFrom("sources").selectAll();
  const { items, nextCursor } = await readPage(select, query, ["name", "asc"], sourceOf);
  return { items: await Promise.all(items.map((source) => withState(reader, source))), nextCursor };
}

export async function saveSource({ db, changed }: Transaction, source: StoredSource): Promise<void> {
  const { name, cluster, revisionId, checkedAt, lastError, ...rest } = source;
  const settings = printJson({ ...rest, counts: undefined, rolledBackTo: undefined });
  const values = {
    cluster,
    namespace: source.namespace || null,
    settings,
    revision_id: revisionId,
    checked_at: checkedAt,
    last_error: lastError,
  };
  const saved = await db
    .insertInto("sources")
    .values({ name, ...values })
    .onConflict((conflict) => conflict.column("name").doUpdateSet(values).where("sources.cluster", "=", cluster))
    .returning("name")
    .executeTakeFirst();
  if (!saved) throw new ApiError("unavailable", `The source "${name}" has just moved to another cluster. Try again.`);
  changed.add("sources");
}

/** The only way to change a source's cluster, so that late work of its old engine cannot move it back. */
export async function moveSource({ db }: Transaction, { name, cluster }: StoredSource): Promise<void> {
  await db.updateTable("sources").set({ cluster }).where("name", "=", name).execute();
}

/** Its revisions and reconciliations stay, as history. */
export async function removeSource(transaction: Transaction, name: string): Promise<void> {
  const { db, changed } = transaction;
  await abandonDrifts(transaction, { source: name });
  await db.deleteFrom("objects").where("source", "=", name).execute();
  await db.deleteFrom("fights").where("source", "=", name).execute();
  await db.deleteFrom("ways_back").where("source", "=", name).execute();
  await db.deleteFrom("previews").where("source", "=", name).execute();
  await db.deleteFrom("sources").where("name", "=", name).execute();
  changed.add("sources").add("objects").add("fights");
}
