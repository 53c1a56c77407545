import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api } from "@/components/live/api";
import type { Summary, SummaryQuery } from "@/lib/model/records";

/** A summary counts everything, so a busy cluster's changes are gathered for this long. */
const SHORTEST_GAP_MS = 2000;
/** The plot moves on with the clock, even while nothing changes. */
const LONGEST_GAP_MS = 60_000;

export function useSummary(query: SummaryQuery, rendered?: Summary): { summary?: Summary; error: Error | null } {
  const { data, error } = useQuery({
    queryKey: ["summary", query],
    async queryFn({ client, queryKey, signal }): Promise<Summary> {
      const age = Date.now() - (client.getQueryState(queryKey)?.dataUpdatedAt ?? 0);
      await new Promise((resolve) => setTimeout(resolve, Math.max(0, SHORTEST_GAP_MS - age)));
      return api("GET /summary", { query, signal });
    },
    meta: { topics: ["sources", "objects", "reconciliations"] },
    initialData: rendered,
    placeholderData: keepPreviousData,
    refetchInterval: LONGEST_GAP_MS,
  });
  return { summary: data, error };
}
