import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import type { Writer, WriterList, WriterState } from "@/lib/model/records";
import { whyNotMarkWriters } from "@/lib/model/source-rights";

export function useWriters(query: { state?: WriterState }, initial?: WriterList): Writer[] {
  const { data } = useQuery({
    queryKey: ["writers", query],
    queryFn: ({ signal }) => api("GET /writers", { query, signal }),
    meta: { topics: ["writers"] },
    initialData: initial,
  });
  return data?.items ?? [];
}

interface Marking {
  mark: (state: WriterState) => void;
  disabledReason: string | null;
  error: Error | null;
}

export function useMarking(manager: string): Marking {
  const client = useQueryClient();
  const forbidden = whyNotMarkWriters(useIdentity());
  const { mutate, isPending, error } = useMutation({
    mutationFn: (state: WriterState) => api("PUT /writers/{manager}", { params: { manager }, body: { state } }),
    onSuccess: () => client.invalidateQueries({ queryKey: ["writers"] }),
  });
  return { mark: mutate, disabledReason: forbidden ?? (isPending ? "Saving…" : null), error };
}
