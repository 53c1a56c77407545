import type { Params } from "./filter";

/** A reader's place in a list. The index stands in for a row that has since left, as a decided one does. */
export interface Place {
  id: string;
  index: number;
}

/** How far below its index a row is looked for: newer rows may have pushed it down. */
const DRIFT = 500;

export function placeIn(params: Params): Place | undefined {
  const id = params.get("row");
  const index = Number(params.get("at"));
  return id ? { id, index: Number.isInteger(index) && index > 0 ? index : 0 } : undefined;
}

export function putInAddress({ id, index }: Place): void {
  const url = new URL(location.href);
  url.searchParams.set("row", id);
  url.searchParams.set("at", String(index));
  if (url.href !== location.href) history.replaceState(null, "", url);
}

/** Where a place from an address is now. Undefined while more must be loaded to tell. */
export function findPlace(wanted: Place, ids: string[], hasMore: boolean): Place | undefined {
  if (ids.includes(wanted.id)) return placeAt(ids, ids.indexOf(wanted.id));
  return hasMore && ids.length <= wanted.index + DRIFT ? undefined : placeAt(ids, wanted.index);
}

/** Where a place is after a live update: on its row, or else on the next row that is still there. */
export function followPlace({ index }: Place, before: string[], after: string[]): Place | undefined {
  const remaining = new Set(after);
  const id = before.slice(index).find((one) => remaining.has(one));
  return placeAt(after, id === undefined ? index : after.indexOf(id));
}

/** The nearest place that exists. */
export function placeAt(ids: string[], wanted: number): Place | undefined {
  const index = Math.max(0, Math.min(wanted, ids.length - 1));
  const id = ids[index];
  return id === undefined ? undefined : { id, index };
}
