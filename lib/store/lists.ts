import { sql, type Expression, type SelectQueryBuilder, type SqlBool } from "kysely";
import type { ObjectRef } from "../manifest/identity";
import { ApiError } from "../model/error";
import {
  OWN_SOURCES,
  type DeployerOrOwn,
  type ObjectFilter,
  type ObjectListFilter,
  type Page,
  type PageQuery,
} from "../model/records";
import type { AddressColumns } from "./db/tables";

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

export function matchingObjects(query: ObjectListFilter): Expression<SqlBool> {
  const { deployer, evidence } = query;
  const conditions: Expression<unknown>[] = [matching("objects", query)];
  if (deployer) conditions.push(sql`objects.source in (select name from sources where ${deployedBy(deployer)})`);
  if (evidence) conditions.push(sql`objects.evidence = ${evidence}`);
  return sql<SqlBool>`${sql.join(conditions, sql` and `)}`;
}

/** A condition on sources. */
export function deployedBy(deployer: DeployerOrOwn): Expression<SqlBool> {
  return sql<SqlBool>`coalesce(sources.deployer, ${OWN_SOURCES}) = ${deployer}`;
}

/** Rows that have every word of the text, in any order. `orElse` gives another way for a row to have a word. */
export function searching(
  table: "objects" | "reconciliations" | "history" | "sources",
  text: string,
  orElse: (word: string) => Expression<unknown> = () => sql`1 = 0`,
): Expression<SqlBool> {
  const column = sql.ref(table === "sources" ? "sources.name" : `${table}.search`);
  const words = new Set(text.toLowerCase().match(/\S+/g));
  // Not LIKE, which would read the word as a pattern.
  const found = [...words].map((word) => sql`(replace(${column}, ${word}, '') <> ${column} or ${orElse(word)})`);
  return sql<SqlBool>`${sql.join([sql`1 = 1`, ...found], sql` and `)}`;
}

/** The sort key after which a page starts. */
export function keyAfter({ cursor = "" }: PageQuery): string {
  const key = Buffer.from(cursor, "base64url").toString();
  if (cursorOf(key) !== cursor)
    throw new ApiError("invalid-request", "The cursor is not one that this server gave out.");
  return key;
}

/** One page of a query, in the order of a selected column whose values are unique texts. */
export async function readPage<Tables, Table extends keyof Tables, Row, Item>(
  select: SelectQueryBuilder<Tables, Table, Row>,
  query: PageQuery,
  [column, order]: [column: string, order: "asc" | "desc"],
  itemOf: (row: Row) => Item,
): Promise<Page<Item>> {
  const [key, after, name] = [sql.ref(column), keyAfter(query), column.split(".").at(-1) as keyof Row];
  const rest = order === "asc" ? select.where(key, ">", after) : after ? select.where(key, "<", after) : select;
  const rows = await rest
    .orderBy(key, order)
    .limit(query.limit + 1)
    .execute();
  return pageOf(rows as Row[], query, (row) => row[name] as string, itemOf);
}

/** `rows` are the answer to a query for one more than the limit, which tells whether a next page exists. */
export function pageOf<Row, Item>(
  rows: Row[],
  { limit }: PageQuery,
  keyOf: (row: Row) => string,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(itemOf), nextCursor: last === undefined ? null : cursorOf(keyOf(last)) };
}

function cursorOf(key: string): string {
  return Buffer.from(key).toString("base64url");
}
