import { useMutation, useQuery, useQueryClient, type UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { parseJson } from "@/lib/manifest/json-text";
import type { DecisionKind, DecisionRequest, Reconciliation } from "@/lib/model/records";
import { isInEffect } from "./outcome-of-decision";

export type Decide = UseMutationResult<
  Reconciliation,
  Error,
  { decision: DecisionKind } & Omit<DecisionRequest, "digest" | "comment">
>;

/**
 * The state follows the server. The plan and its digest stay those that the page opened with.
 * Each decision takes `comment` along, and `onTaken` is called once one is on record.
 */
export function useReconciliation(
  initialJson: string,
  comment: string,
  onTaken: () => void,
): { reconciliation: Reconciliation; decide: Decide; refusal: Error | null } {
  const identity = useIdentity();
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
      api(`POST /reconciliations/{id}/${decision}`, {
        params: { id },
        body: { ...rest, digest, comment: comment.trim() || undefined },
      }),
    onSuccess: onTaken,
    // Fetched, not taken from the answer, which the write itself may already have overtaken.
    // After an error nothing waits for that, since the server may be out of reach.
    onSettled(_, error) {
      const refetched = client.invalidateQueries({ queryKey });
      return error ? undefined : refetched;
    },
  });

  const refusal = decide.error && !isInEffect(decide.variables, data, identity) ? decide.error : null;
  return { reconciliation: { ...data, digest, plan }, decide, refusal };
}
