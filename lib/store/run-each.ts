import type { Compilable } from "kysely";
import type { Transaction } from "./store";

class Slot {
  constructor(readonly key: string) {}
}

/**
 * Runs one statement for each row, and gives how many rows each run changed. Building a query costs more than running
 * it, so `build` is called once, with placeholders: it may pass a row's values on, but not look at them.
 */
export async function runEach<Row extends Record<string, string | number | null>>(
  { db }: Transaction,
  rows: readonly Row[],
  build: (row: Row) => Compilable,
): Promise<number[]> {
  const [first] = rows;
  if (!first) return [];
  const slots = Object.fromEntries(Object.keys(first).map((key) => [key, new Slot(key)]));
  const query = build(slots as unknown as Row).compile();
  return db.getExecutor().provideConnection(async (connection) => {
    const changed = [];
    for (const row of rows) {
      const parameters = query.parameters.map((value) => (value instanceof Slot ? row[value.key] : value));
      changed.push(Number((await connection.executeQuery({ ...query, parameters })).numAffectedRows));
    }
    return changed;
  });
}
