import { useId, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { whyLeftOut } from "@/components/batch/left-out";
import { Button } from "@/components/ui/button";
import type { DecisionKind, Identity, ReconciliationRow } from "@/lib/model/records";
import { whyNot, whyNotFor } from "@/lib/model/why-not";
import { plural } from "@/lib/text/wording";
import styles from "./revision.module.css";

interface Props {
  rows: ReconciliationRow[];
  onDecide: (decision: DecisionKind, rows: ReconciliationRow[]) => void;
}

export function openTo(caller: Identity, decision: DecisionKind, rows: ReconciliationRow[]): ReconciliationRow[] {
  return rows.filter((row) => whyLeftOut(caller, decision, row) === null);
}

/** For the whole revision, or for what is selected in it. */
export function RevisionButtons({ rows, selected, onDecide }: Props & { selected: boolean }): ReactNode {
  const identity = useIdentity();
  const obstacleId = useId();
  const [approvable, rejectable] = [openTo(identity, "approve", rows), openTo(identity, "reject", rows)];
  const rejected = openTo(identity, "reopen", rows);
  const counted = ({ length }: ReconciliationRow[]): string =>
    selected ? `${length} selected` : plural(length, "object");
  return (
    <div className={styles.buttons}>
      {approvable.length === 0 && <p id={obstacleId}>{obstacleOf(identity, rows)}</p>}
      {rejected.length > 0 && <Button onClick={() => onDecide("reopen", rejected)}>Reopen {counted(rejected)}…</Button>}
      <Button
        disabled={rejectable.length === 0}
        aria-describedby={rejectable.length === 0 ? obstacleId : undefined}
        onClick={() => onDecide("reject", rows)}
      >
        {rejectable.length > 0 ? `Reject ${counted(rejectable)}…` : "Reject"}
      </Button>
      <Button
        variant="primary"
        disabled={approvable.length === 0}
        aria-describedby={approvable.length === 0 ? obstacleId : undefined}
        onClick={() => onDecide("approve", rows)}
      >
        {approvable.length > 0 ? `${verbOf(approvable)} ${counted(approvable)}…` : "Approve"}
      </Button>
    </div>
  );
}

/** A row says where it stands, so it offers only what can be done. */
export function GroupButtons({ rows, onDecide }: Props): ReactNode {
  const identity = useIdentity();
  const labels = { reopen: "Reopen", reject: "Reject", approve: verbOf(openTo(identity, "approve", rows)) };
  return (["reopen", "reject", "approve"] as const).map(
    (decision) =>
      openTo(identity, decision, rows).length > 0 && (
        <Button key={decision} onClick={() => onDecide(decision, rows)}>
          {labels[decision]}…
        </Button>
      ),
  );
}

function verbOf(approvable: ReconciliationRow[]): string {
  return approvable.length > 0 && approvable.every(({ state }) => state === "failed") ? "Retry" : "Approve";
}

function obstacleOf(caller: Identity, rows: ReconciliationRow[]): string {
  const reasons = rows.filter((row) => whyNot("approve", row) === null).map((row) => whyNotFor(caller, "approve", row));
  if (reasons.includes(null)) return "What is left is confirmed by name, on its row.";
  if (reasons[0]) return reasons[0];
  const [first] = rows;
  return (rows.length === 1 && first && whyNot("approve", first)) || "Nothing here awaits approval.";
}
