import { parseJson, printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import type { Page, Source, SourceQuery, SourceSettings, SourceState } from "../model/records";
import { isDiscovered } from "../model/source-types";
import { STANDINGS } from "../model/standing";
import type { Tables } from "./db/tables";
import { abandonDrifts } from "./drifts";
import { countVerdicts, countVerdictsOf } from "./facets";
import { deployedBy, readPage, searching } from "./lists";
import type { Reader, Transaction } from "./store";
import { holdIn, holdOf, type Hold } from "./ways-back";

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
  return withState(source, await holdOf(reader, name), await countVerdicts(reader, name));
}

function withState(source: StoredSource, hold: Hold | null, counts: Source["counts"]): Source {
  return { ...source, ...(hold && { rolledBackTo: hold.to }), counts };
}

export async function listSources(reader: Reader, query: SourceQuery): Promise<Page<Source>> {
  const { db } = reader;
  const { state, deployer, q = "" } = query;
  const outOfSync = db.selectFrom("objects").select("source").where("verdict", "in", STANDINGS.outOfSync);
  let select = db.selectFrom("sources").selectAll().where(searching("sources", q));
  if (deployer) select = select.where(deployedBy(deployer));
  if (state === "failing") select = select.where("last_error", "is not", null);
  if (state === "out-of-sync") select = select.where("name", "in", outOfSync);
  const { items, nextCursor } = await readPage(select, query, ["name", "asc"], (row) => row);
  const countsOf = await countVerdictsOf(
    reader,
    items.map(({ name }) => name),
  );
  return { items: items.map((row) => withState(sourceOf(row), holdIn(row), countsOf(row.name))), nextCursor };
}

export async function saveSource({ db, changed }: Transaction, source: StoredSource): Promise<void> {
  const { name, cluster, revisionId, checkedAt, lastError, ...rest } = source;
  const settings = printJson({ ...rest, counts: undefined, rolledBackTo: undefined });
  const values = {
    cluster,
    namespace: source.namespace || null,
    settings,
    deployer: isDiscovered(source) ? source.deployer : null,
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
