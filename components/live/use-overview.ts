import { useQuery } from "@tanstack/react-query";
import type { Overview } from "@/lib/model/records";
import { api } from "./api";

/** Undefined until the browser has fetched it. */
export function useOverview(): Overview | undefined {
  return useQuery({
    queryKey: ["overview"],
    queryFn: ({ signal }) => api("GET /overview", { signal }),
    meta: { topics: ["sources", "objects", "reconciliations", "clusters"] },
  }).data;
}
