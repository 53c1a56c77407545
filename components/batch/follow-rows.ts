import { queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import { api } from "@/components/live/api";
import type { Page, ReconciliationRow, Revision } from "@/lib/model/records";

export function revisionQuery(id: string): UseQueryOptions<Revision, Error, Revision, string[]> {
  return queryOptions({
    queryKey: ["revision", id],
    queryFn: ({ signal }) => api("GET /revisions/{id}", { params: { id }, signal }),
    meta: { topics: ["reconciliations", "objects", "sources", "health"] },
  });
}

type Rows = Page<ReconciliationRow>;

/** A gate has no revisions, so its latest reconciliations stand in for one. */
export function gateQuery(source: string): UseQueryOptions<Rows, Error, Rows, string[]> {
  return queryOptions({
    queryKey: ["gate", source],
    queryFn: ({ signal }) => api("GET /reconciliations", { query: { source, order: "newest", limit: 1000 }, signal }),
    meta: { topics: ["reconciliations"] },
  });
}

/** The rows that the reader has seen, each in its present state. A successor never takes a row's place. */
export function followRows(
  seen: readonly ReconciliationRow[],
  live: readonly ReconciliationRow[],
): ReconciliationRow[] {
  const byId = new Map(live.map((row) => [row.id, row]));
  const byObject = new Map(live.map((row) => [row.object.id, row]));
  return seen.map((row) => {
    // A revision stops listing a closed plan once it has a later one for the same object.
    const successor = byObject.get(row.object.id);
    return byId.get(row.id) ?? (successor ? { ...row, state: "superseded", successorId: successor.id } : row);
  });
}
