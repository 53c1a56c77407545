import { OPEN_STATES, type Overview } from "../api/contract";
import { VERDICTS } from "../plan/plan";
import type { Reader } from "./store";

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

export async function countOpenStates({ db }: Reader): Promise<Overview["states"]> {
  const rows = await db
    .selectFrom("reconciliations")
    .select(["state as key", db.fn.countAll().as("count")])
    .where("state", "in", OPEN_STATES)
    .groupBy("state")
    .execute();
  return tally(OPEN_STATES, rows);
}
