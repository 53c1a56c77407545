import type { Page, ReconciliationFacets, ReconciliationFilter, RevisionQuery, RevisionRow } from "@/lib/model/records";

/** More would push the inbox's own rows off the first screen. */
const SHOWN = 3;

export interface Waiting {
  revisions: { revision: RevisionRow; count: number }[];
  /** How many further sources have several changes waiting. */
  others: number;
  /** Those that have failed, or whose hook holds up approved changes. */
  stopped: RevisionRow[];
}

/** The server reads through the facade, and a browser through the API. */
interface Reader {
  count: (filter: ReconciliationFilter) => Promise<ReconciliationFacets>;
  list: (query: RevisionQuery) => Promise<Page<RevisionRow>>;
}

/** The revisions with the most changes to decide. Whatever waits belongs to its source's latest revision. */
export async function findWaiting({ count, list }: Reader): Promise<Waiting> {
  const [facets, stopped] = await Promise.all([
    count({ state: ["pending", "failed"] }),
    list({ only: "stopped", limit: 100 }),
  ]);
  const sources = facets.source.filter((source) => source.count > 1).sort((a, b) => b.count - a.count);
  const found = await Promise.all(
    sources.slice(0, SHOWN).map(async ({ value: source, count }) => {
      const { items } = await list({ source, limit: 1 });
      return items.map((revision) => ({ revision, count }));
    }),
  );
  return { revisions: found.flat(), others: Math.max(0, sources.length - SHOWN), stopped: stopped.items };
}
