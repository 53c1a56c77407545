import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { describeNeeds } from "@/components/policy/needs";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { CommentInput } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import type { DecisionKind, ReconciliationRow } from "@/lib/model/records";
import { plural } from "@/lib/text/wording";
import { titleOfRefusal } from "../review/outcome-of-decision";
import { gatherAlike } from "./alike";
import { BatchItem } from "./batch-item";
import { BatchProgress } from "./batch-progress";
import styles from "./batch.module.css";
import { LeftOut, whyLeftOut } from "./left-out";
import { useBatch } from "./use-batch";

export type BatchDecision = DecisionKind;

interface Props {
  decision: BatchDecision;
  /** As they were on screen. Their digests are what is decided. */
  rows: ReconciliationRow[];
  onDecided: () => void;
  onClose: () => void;
}

const WORDS = {
  approve: ["Approve", "approved"],
  reject: ["Reject", "rejected"],
  reopen: ["Reopen", "reopened"],
} as const;

/** Asks once, and then follows each object through its write and its rollout. */
export function BatchDialog({ decision, rows, onDecided, onClose }: Props): ReactNode {
  const [comment, setComment] = useState("");
  const identity = useIdentity();
  const included = rows.filter((row) => whyLeftOut(identity, decision, row) === null);
  const { progress, isSending, error, ...batch } = useBatch(decision, included, onDecided);
  const [shown, more] = useShown(gatherAlike(included), 50);

  const [verb, done] = WORDS[decision];
  const label = `${verb} ${plural(included.length, "object")}`;
  const failed = decision === "approve" ? progress?.rows.filter(({ state }) => state === "failed") : [];
  const short =
    decision === "approve" && progress ? progress.rows.filter((row) => describeNeeds(row) !== null).length : 0;
  const next = progress ? (failed ?? []) : included;

  return (
    <Dialog
      title={
        progress
          ? `${included.length - progress.refusals.size} of ${included.length} ${done}${short > 0 ? ` by you, ${short} still short of approvals` : ""}`
          : label
      }
      closeLabel={progress ? "Close" : "Cancel"}
      onClose={onClose}
      onSubmit={() => batch.send(next, comment.trim() || undefined)}
      action={
        (!progress || next.length > 0) && (
          <Button type="submit" variant="primary" disabled={next.length === 0 || isSending}>
            {progress ? `Retry ${next.length} failed` : label}
          </Button>
        )
      }
    >
      {!progress && <CommentInput value={comment} onChange={setComment} />}
      {error && (
        <Notice tone="red" role="alert" title={titleOfRefusal(error)}>
          {error.message}
        </Notice>
      )}
      <LeftOut decision={decision} rows={rows.filter((row) => whyLeftOut(identity, decision, row) !== null)} />
      {progress ? (
        <BatchProgress {...progress} writes={decision === "approve"} />
      ) : (
        <>
          <ul className={styles.items}>
            {shown.map((alike) => (
              <BatchItem key={alike[0].id} rows={alike} />
            ))}
          </ul>
          <ShowMore {...more} what="changes" />
        </>
      )}
    </Dialog>
  );
}
