import { groupBy } from "../manifest/group-by";
import type {
  ObjectFacets,
  ObjectFilter,
  ObjectListFilter,
  Overview,
  ReconciliationFacets,
  ReconciliationFilter,
} from "../model/records";
import { OPEN_STATES } from "../model/states";
import { VERDICTS } from "../plan/types";
import { matching, matchingObjects } from "./lists";
import type { Reader } from "./store";

const SHARED = ["cluster", "source", "namespace", "kind", "verdict"] as const;
const WITH_STATE = [...SHARED, "state"] as const;

export async function objectFacets({ db }: Reader, filter: ObjectListFilter): Promise<ObjectFacets> {
  const { deployer, evidence } = filter;
  const combinations = await db
    .selectFrom("objects")
    .select([...SHARED, db.fn.countAll().as("count")])
    .where(matchingObjects({ ...unfaceted(filter), deployer, evidence }))
    .groupBy(SHARED)
    .execute();
  return facetsOf(SHARED, combinations, filter);
}

export async function reconciliationFacets(
  { db }: Reader,
  filter: ReconciliationFilter,
): Promise<ReconciliationFacets> {
  const combinations = await db
    .selectFrom("reconciliations")
    .select([...WITH_STATE, db.fn.countAll().as("count")])
    .where(matching("reconciliations", unfaceted(filter)))
    // In the order of its index, so that nothing is sorted.
    .groupBy(["verified", ...WITH_STATE])
    .execute();
  return facetsOf(WITH_STATE, combinations, filter);
}

function unfaceted({ group, name, q }: ObjectFilter): ObjectFilter {
  return { group, name, q };
}

/** A facet leaves its own filter out, so that it tells what choosing another of its values would give. */
function facetsOf<Name extends string>(
  names: readonly Name[],
  combinations: (Record<NoInfer<Name>, string> & { count: number | string | bigint })[],
  filter: Partial<Record<NoInfer<Name>, string | string[]>>,
): Record<Name, ObjectFacets["kind"]> & { total: number } {
  const filters = names.map((name) => ({
    name,
    values: listed(filter[name]),
    tally: new Map<string, number>(),
  }));
  let total = 0;
  for (const combination of combinations) {
    const count = Number(combination.count);
    const failed = filters.filter(({ name, values }) => values.length > 0 && !values.includes(combination[name]));
    if (failed.length > 1) continue;
    if (failed.length === 0) total += count;
    for (const { name, tally } of failed.length === 0 ? filters : failed)
      tally.set(combination[name], (tally.get(combination[name]) ?? 0) + count);
  }
  const facets = filters.map(({ name, tally }) => [
    name,
    [...tally.keys()].sort().map((value) => ({ value, count: tally.get(value) })),
  ]);
  return { total, ...(Object.fromEntries(facets) as Record<Name, ObjectFacets["kind"]>) };
}

function listed(values: string | string[] = []): string[] {
  return [values].flat();
}

/** PostgreSQL's driver gives a count as text. */
type Count = number | string | bigint;

function tally<Key extends string>(keys: readonly Key[], rows: { key: string; count: Count }[]): Record<Key, number> {
  const counts = new Map(rows.map(({ key, count }) => [key, Number(count)]));
  return Object.fromEntries(keys.map((key) => [key, counts.get(key) ?? 0])) as Record<Key, number>;
}

/** Objects by verdict, in one source or in all. */
export async function countVerdicts({ db }: Reader, source?: string): Promise<Overview["verdicts"]> {
  const all = db
    .selectFrom("objects")
    .select(["verdict as key", db.fn.countAll().as("count")])
    .groupBy("verdict");
  return tally(VERDICTS, await (source === undefined ? all : all.where("source", "=", source)).execute());
}

/** `countVerdicts` for a page of sources, in one query. */
export async function countVerdictsOf(
  { db }: Reader,
  sources: string[],
): Promise<(source: string) => Overview["verdicts"]> {
  const counts = db.selectFrom("objects").select(["source", "verdict as key", db.fn.countAll().as("count")]);
  const rows =
    sources.length > 0 ? await counts.where("source", "in", sources).groupBy(["source", "verdict"]).execute() : [];
  const bySource = groupBy(rows, ({ source }) => source);
  return (source) => tally(VERDICTS, bySource.get(source) ?? []);
}

export async function countOpenStates({ db }: Reader): Promise<Overview["states"]> {
  const rows = await db
    .selectFrom("reconciliations")
    .select(["state as key", db.fn.countAll().as("count")])
    .where("state", "in", OPEN_STATES)
    .groupBy("state")
    .execute();
  return tally(OPEN_STATES, rows);
}
