import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { ReconciliationRow } from "@/lib/api/contract";
import { whyNot } from "@/lib/api/why-not";
import { BatchDialog, type BatchDecision } from "./batch-dialog";
import styles from "./inbox.module.css";

/** Rows by id, as they were when they were ticked. A plan that changes afterwards is refused, never swapped in. */
export type Selection = ReadonlyMap<string, ReconciliationRow>;

interface Props {
  rows: ReconciliationRow[];
  selection: Selection;
  onSelect: (selection: Selection) => void;
}

export function BatchBar({ rows, selection, onSelect }: Props): ReactNode {
  const [batch, setBatch] = useState<{ decision: BatchDecision; rows: ReconciliationRow[] }>();
  const decidable = rows.filter((row) => whyNot("approve", row) === null);
  const some = selection.size > 0;
  const all = some && decidable.every(({ id }) => selection.has(id));
  const begin = (decision: BatchDecision): void => setBatch({ decision, rows: [...selection.values()] });

  return (
    <>
      {(rows.length > 0 || some) && (
        <div className={styles.bar}>
          <label>
            <input
              type="checkbox"
              aria-label="Select all"
              checked={all}
              ref={(box) => {
                if (box) box.indeterminate = some && !all;
              }}
              onChange={() => onSelect(new Map(all ? [] : decidable.map((row) => [row.id, row])))}
            />
            {some ? `${selection.size} selected` : "Select all"}
          </label>
          {some && (
            <>
              <Button onClick={() => begin("reject")}>Reject…</Button>
              <Button variant="primary" onClick={() => begin("approve")}>
                Approve…
              </Button>
            </>
          )}
        </div>
      )}
      {batch && <BatchDialog {...batch} onDecided={() => onSelect(new Map())} onClose={() => setBatch(undefined)} />}
    </>
  );
}
