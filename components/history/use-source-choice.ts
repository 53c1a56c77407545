import { useQuery } from "@tanstack/react-query";
import type { Choice } from "@/components/list/filters";
import { api } from "@/components/live/api";

export function useSourceChoice(): Choice {
  const { data } = useQuery({
    queryKey: ["source-names"],
    queryFn: ({ signal }) => api("GET /sources", { query: { limit: 1000 }, signal }),
    meta: { topics: ["sources"] },
  });
  return {
    name: "source",
    label: "Source",
    options: data?.items.map(({ name }) => ({ value: name, label: name })) ?? [],
  };
}
