import { setImmediate } from "node:timers/promises";
import { PrimitiveValueListNode, sql, ValuesNode, type AliasedRawBuilder } from "kysely";

const ROWS_A_STATEMENT = 500;

/** Splits rows so that no statement passes the database's limit on parameters. */
export function* chunksOf<Item>(items: readonly Item[], size: number = ROWS_A_STATEMENT): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/**
 * `chunksOf`, with one turn of the event loop between them. Not `giveWay`, which waits for pages and shares its slices
 * with the planner: every decision and admission would wait as long for the transaction.
 */
export async function* pausedChunksOf<Item>(items: readonly Item[], size?: number): AsyncGenerator<Item[]> {
  let isFirst = true;
  for (const chunk of chunksOf(items, size)) {
    if (!isFirst) await setImmediate();
    isFirst = false;
    yield chunk;
  }
}

/** One or more rows of text, as a table that a single statement can join. */
export function valuesTable<Name extends string, Row extends Record<string, string | null>>(
  name: Name,
  rows: readonly Row[],
): AliasedRawBuilder<Row, Name> {
  // SQLite cannot name the columns of VALUES, but both databases number them alike.
  const columns = Object.keys(rows[0] ?? {}).map(
    (key, index) => sql`${sql.ref(`column${index + 1}`)} as ${sql.id(key)}`,
  );
  const values = ValuesNode.create(rows.map((row) => PrimitiveValueListNode.create(Object.values(row))));
  return sql<Row>`(select ${sql.join(columns)} from (${{ toOperationNode: () => values }}) as given)`.as(name);
}
