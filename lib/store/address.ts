import { sql, type Expression, type SqlBool } from "kysely";
import type { ObjectFilter } from "../api/contract";
import type { ObjectRef } from "../manifest/identity";
import type { AddressColumns } from "./tables";

export const REF_COLUMNS = ["api_version", "kind", "namespace", "name"] as const;

export function refFrom(row: Pick<AddressColumns, (typeof REF_COLUMNS)[number]>): ObjectRef {
  return { apiVersion: row.api_version, kind: row.kind, namespace: row.namespace || null, name: row.name };
}

/** The filters that objects and reconciliations share, as a condition on either table. */
export function matching(table: "objects" | "reconciliations", query: ObjectFilter): Expression<SqlBool> {
  const column = (name: string): Expression<string> => sql.ref(`${table}.${name}`);
  const { source, cluster, namespace, group, kind, name, verdict = [], q } = query;
  const conditions: Expression<unknown>[] = Object.entries({ source, cluster, namespace, api_group: group, kind, name })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => sql`${column(key)} = ${value}`);
  if (verdict.length > 0) conditions.push(sql`${column("verdict")} in (${sql.join([...new Set(verdict)])})`);
  if (q) conditions.push(searching(table, q));
  return sql<SqlBool>`${sql.join([sql`1 = 1`, ...conditions], sql` and `)}`;
}

/** Not LIKE, which would read the text as a pattern. */
export function searching(table: "objects" | "reconciliations" | "history", text: string): Expression<SqlBool> {
  const column = sql.ref(`${table}.search`);
  return sql<SqlBool>`replace(${column}, ${text.toLowerCase()}, '') <> ${column}`;
}
