import type { Page, PageQuery } from "../api/contract";
import { ApiError } from "../api/error";

/** The sort key after which a page starts. */
export function keyAfter({ cursor = "" }: PageQuery): string {
  const key = Buffer.from(cursor, "base64url").toString();
  if (cursorOf(key) !== cursor)
    throw new ApiError("invalid-request", "The cursor is not one that this server gave out.");
  return key;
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
