import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { api } from "@/components/live/api";
import { StateBadge, VerdictBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { CommentInput } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/components/ui/plural";
import type { BatchResult, ReconciliationRow } from "@/lib/api/contract";
import { needsConfirmation } from "@/lib/api/why-not";
import { describeRef } from "@/lib/manifest/identity";
import { Impacts } from "./inbox-row";
import styles from "./inbox.module.css";

export type BatchDecision = "approve" | "reject";

interface Props {
  decision: BatchDecision;
  rows: ReconciliationRow[];
  onDecided: () => void;
  onClose: () => void;
}

const WORDS = { approve: ["Approve", "approved"], reject: ["Reject", "rejected"] } as const;

export function BatchDialog({ decision, rows, onDecided, onClose }: Props): ReactNode {
  const [comment, setComment] = useState("");
  const leftOut = decision === "approve" ? rows.filter(needsConfirmation) : [];
  const included = rows.filter((row) => !leftOut.includes(row));
  const batch = useMutation({
    mutationFn: () =>
      api(`POST /reconciliations/${decision}`, {
        body: { items: included.map(({ id, digest }) => ({ id, digest })), comment: comment.trim() || undefined },
      }),
    onSuccess: onDecided,
  });

  const [verb, done] = WORDS[decision];
  const label = `${verb} ${plural(included.length, "object")}`;
  const outcomes = new Map(batch.data?.items.map((outcome) => [outcome.id, outcome]));
  const accepted = batch.data?.items.filter((outcome) => "state" in outcome).length;

  return (
    <Dialog
      title={accepted === undefined ? label : `${accepted} of ${included.length} ${done}`}
      closeLabel={batch.data ? "Close" : "Cancel"}
      onClose={onClose}
      onSubmit={() => batch.mutate()}
      action={
        !batch.data && (
          <Button type="submit" variant="primary" disabled={included.length === 0 || batch.isPending}>
            {label}
          </Button>
        )
      }
    >
      {!batch.data && <CommentInput value={comment} onChange={setComment} />}
      {leftOut.map(({ id, object, verdict }) => (
        <Notice
          key={id}
          tone="red"
          title={`${describeRef(object)} is left out.`}
          action={<Link href={`/reconciliations/${id}`}>Review it</Link>}
        >
          A {verdict} destroys the object, so it is approved on its own page, by typing its name.
        </Notice>
      ))}
      <ul className={styles.batch} aria-live="polite">
        {included.map((row) => (
          <BatchItem key={row.id} row={row} outcome={outcomes.get(row.id)} />
        ))}
      </ul>
      {batch.error && (
        <Notice tone="red" role="alert">
          {batch.error.message}
        </Notice>
      )}
    </Dialog>
  );
}

function BatchItem({
  row,
  outcome,
}: {
  row: ReconciliationRow;
  outcome: BatchResult["items"][number] | undefined;
}): ReactNode {
  const problem = outcome && "problem" in outcome ? outcome.problem : undefined;
  return (
    <li>
      <div className={styles.batchTitle}>
        <VerdictBadge verdict={row.verdict} />
        <strong>{describeRef(row.object)}</strong>
        {outcome && "state" in outcome && <StateBadge state={outcome.state} />}
      </div>
      {!outcome && (
        <>
          <p className={styles.summary}>{row.summary}</p>
          <Impacts row={row} />
        </>
      )}
      {problem && (
        <Notice
          tone="amber"
          title="Refused."
          action={
            problem.successorId && <Link href={`/reconciliations/${problem.successorId}`}>Review the new plan</Link>
          }
        >
          {problem.detail}
        </Notice>
      )}
    </li>
  );
}
