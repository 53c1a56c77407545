import { PrimitiveValueListNode, sql, ValuesNode, type AliasedRawBuilder } from "kysely";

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
