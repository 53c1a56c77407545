import { useMutation, useQuery, useQueryClient, type UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/components/live/api";
import { parseJson } from "@/lib/manifest/json-text";
import { isApiError } from "@/lib/model/error";
import type { DecisionKind, DecisionRequest, Reconciliation } from "@/lib/model/records";

export type Decide = UseMutationResult<
  Reconciliation,
  Error,
  { decision: DecisionKind } & Omit<DecisionRequest, "digest">
>;

/** The state follows the server. The plan and its digest stay those that the page opened with. */
export function useReconciliation(initialJson: string): { reconciliation: Reconciliation; decide: Decide } {
  const [seen] = useState(() => parseJson(initialJson) as unknown as Reconciliation);
  const { id, digest, plan } = seen;
  const client = useQueryClient();
  const queryKey = ["reconciliation", id];

  const { data } = useQuery({
    queryKey,
    queryFn: ({ signal }) => api("GET /reconciliations/{id}", { params: { id }, signal }),
    meta: { topics: ["reconciliations", "objects", "health", "history"] },
    initialData: seen,
  });

  const decide: Decide = useMutation({
    mutationFn: ({ decision, ...rest }) =>
      api(`POST /reconciliations/{id}/${decision}`, { params: { id }, body: { ...rest, digest } }),
    // Fetched, not taken from the answer, which the write itself may already have overtaken.
    onSettled: (_, error) =>
      error && !(isApiError(error) && error.problem.status === 409)
        ? undefined
        : client.invalidateQueries({ queryKey }),
  });

  return { reconciliation: { ...data, digest, plan }, decide };
}
