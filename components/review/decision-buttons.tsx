import { useId, useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { useKeys } from "@/components/keys/use-keys";
import { Button } from "@/components/ui/button";
import { CommentInput } from "@/components/ui/input";
import type { DecisionKind, Reconciliation } from "@/lib/model/records";
import { needsConfirmation, whyNotFor } from "@/lib/model/why-not";
import { plural } from "@/lib/text/wording";
import { ConfirmDialog } from "./confirm-dialog";
import { NextWaiting } from "./next-waiting";
import styles from "./review.module.css";
import type { Decide } from "./use-reconciliation";

/** Longer than a double click, whose second half would land on the button that has taken the first one's place. */
const REST_MS = 800;

interface Props {
  reconciliation: Reconciliation;
  decide: Decide;
  comment: string;
  onComment: (comment: string) => void;
}

export function DecisionButtons({ reconciliation, decide, comment, onComment }: Props): ReactNode {
  const [isResting, setResting] = useState(false);
  const isBusy = isResting || decide.isPending;
  const [confirming, setConfirming] = useState<"approve" | "reject">();
  const obstacleId = useId();
  const identity = useIdentity();
  const may = (decision: DecisionKind): boolean => whyNotFor(identity, decision, reconciliation) === null;
  const obstacle = whyNotFor(identity, "approve", reconciliation);
  const dangerous = needsConfirmation(reconciliation);

  function send(decision: DecisionKind, confirm?: string): void {
    setConfirming(undefined);
    setResting(true);
    setTimeout(() => setResting(false), REST_MS);
    decide.mutate({ decision, confirm });
  }

  useKeys("Review", [
    may("approve") && { keys: ["a"], label: "Approve", run: () => setConfirming("approve") },
    may("reject") && { keys: ["r"], label: "Reject", run: () => setConfirming("reject") },
    may("reopen") && { keys: ["o"], label: "Reopen", run: () => send("reopen") },
  ]);

  return (
    <>
      <div className={styles.actions}>
        {(may("reject") || may("reopen")) && <CommentInput value={comment} onChange={onComment} />}
        {may("reopen") ? (
          <Button disabled={isBusy} onClick={() => send("reopen")}>
            Reopen
          </Button>
        ) : (
          <Button
            disabled={!may("reject") || isBusy}
            aria-describedby={may("reject") ? undefined : obstacleId}
            onClick={() => send("reject")}
          >
            Reject
          </Button>
        )}
        <Button
          variant={dangerous ? "danger" : "primary"}
          disabled={obstacle !== null || isBusy}
          aria-describedby={obstacle === null ? undefined : obstacleId}
          onClick={() => (dangerous ? setConfirming("approve") : send("approve"))}
        >
          {approveLabel(reconciliation)}
        </Button>
      </div>
      <p className={styles.obstacle}>
        {obstacle !== null && <span id={obstacleId}>{obstacle} </span>}
        <NextWaiting after={reconciliation} linked={obstacle !== null && reconciliation.state !== "superseded"} />
      </p>
      {confirming && (
        <ConfirmDialog
          reconciliation={reconciliation}
          decision={confirming}
          onConfirm={(name) => send(confirming, name)}
          onClose={() => setConfirming(undefined)}
        >
          <CommentInput value={comment} onChange={onComment} />
        </ConfirmDialog>
      )}
    </>
  );
}

function approveLabel({ state, verdict, plan, object }: Reconciliation): string {
  const verb = state === "failed" ? "Retry" : "Approve";
  if (object.hook) return `${verb} hook`;
  if (verdict === "update") return `${verb} ${plural(plan.fields.filter((field) => field.triggers).length, "change")}`;
  return `${verb} ${verdict}${needsConfirmation({ verdict }) ? "…" : ""}`;
}
