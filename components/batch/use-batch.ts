import { useMutation, useQueries, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { DecisionKind, ProblemDocument, ReconciliationRow } from "@/lib/model/records";
import { useIdentity } from "../access/identity";
import { isInEffect } from "../review/outcome-of-decision";
import { followRows, gateQuery, revisionQuery } from "./follow-rows";
import { sendBatch, type Outcome } from "./send-batch";

interface Batch {
  /** Null until the decision is known to be on record. After that, the rows follow their writes and rollouts. */
  progress: { rows: ReconciliationRow[]; refusals: ReadonlyMap<string, ProblemDocument> } | null;
  /** Sends the decision for some of the rows: all at first, the failed ones on a retry. */
  send(some: ReconciliationRow[], comment: string | undefined): void;
  isSending: boolean;
  error: Error | null;
}

export function useBatch(decision: DecisionKind, rows: ReconciliationRow[], onDecided: () => void): Batch {
  const [client, identity] = [useQueryClient(), useIdentity()];
  const [outcomes, setOutcomes] = useState<ReadonlyMap<string, Outcome>>();
  const batch = useMutation({
    mutationFn: ({ some, comment }: { some: ReconciliationRow[]; comment?: string }) =>
      sendBatch(decision, some, comment),
    async onSuccess(answered) {
      // States that were fetched before the decision must not pass for its outcome.
      await client.invalidateQueries({ queryKey: ["revision"] });
      await client.invalidateQueries({ queryKey: ["gate"] });
      setOutcomes((earlier) => new Map([...(earlier ?? []), ...answered.map((one) => [one.id, one] as const)]));
      onDecided();
    },
  });

  // An answer may be lost, so the rows are followed after a failure too.
  const followed = outcomes || batch.isError ? rows : [];
  // One request to a revision gives the state of any number of its reconciliations.
  const revisionIds = new Set(followed.flatMap(({ object }) => object.revisionId ?? []));
  const revisions = useQueries({ queries: [...revisionIds].map(revisionQuery) });
  const gates = new Set(followed.flatMap(({ object }) => (object.requester === null ? [] : object.source)));
  const held = useQueries({ queries: [...gates].map(gateQuery) });
  const live = [
    ...revisions.flatMap(({ data }) => data?.reconciliations ?? []),
    ...held.flatMap(({ data }) => data?.items ?? []),
  ];
  const answered = rows.map((row) => {
    const outcome = outcomes?.get(row.id);
    return outcome && "state" in outcome ? { ...row, state: outcome.state, approval: outcome.approval ?? null } : row;
  });
  const now = followRows(answered, live);
  const inEffect = new Set(now.filter((row) => isInEffect({ decision }, row, identity)).map(({ id }) => id));
  const refusals = [...(outcomes?.values() ?? [])].flatMap((one) =>
    "problem" in one && !inEffect.has(one.id) ? [[one.id, one.problem] as const] : [],
  );
  const isTakenAnyway = batch.isError && batch.variables.some.every(({ id }) => inEffect.has(id));

  return {
    progress: outcomes || isTakenAnyway ? { rows: now, refusals: new Map(refusals) } : null,
    send: (some, comment) => batch.mutate({ some, comment }),
    isSending: batch.isPending,
    error: isTakenAnyway ? null : batch.error,
  };
}
