import type { ReactNode } from "react";
import { useKeys } from "@/components/keys/use-keys";
import type { Pages } from "@/components/list/use-pages";
import { Button } from "@/components/ui/button";
import type { ReconciliationRow } from "@/lib/model/records";
import { whyNot } from "@/lib/model/why-not";
import styles from "./inbox.module.css";
import type { Selection } from "./use-selection";

interface Props {
  pages: Pages<ReconciliationRow>;
  selection: Selection;
  onDecide: (decision: "approve" | "reject") => void;
}

const isApprovable = (row: ReconciliationRow): boolean => whyNot("approve", row) === null;

export function BatchBar({ pages, selection, onDecide }: Props): ReactNode {
  const { items = [], hasMore, isStandIn } = pages;
  const some = selection.rows.size > 0;
  const all = some && !hasMore && items.filter(isApprovable).every(({ id }) => selection.rows.has(id));
  const clear = (): void => selection.replace([]);

  function selectAll(): void {
    const select = (rows: ReconciliationRow[] | undefined): void =>
      rows && selection.replace(rows.filter(isApprovable));
    if (hasMore) void pages.loadAll().then(select);
    else if (!isStandIn) select(items);
  }

  useKeys("In the list", [
    { keys: ["X"], label: "Select all", run: selectAll },
    { keys: ["Escape"], label: "Select none", run: clear },
  ]);

  return (
    (items.length > 0 || some) && (
      <div className={styles.bar}>
        <label>
          <input
            type="checkbox"
            aria-label="Select all"
            checked={all}
            ref={(box) => {
              if (box) box.indeterminate = some && !all;
            }}
            onChange={all ? clear : selectAll}
          />
          <span aria-live="polite">{some ? `${selection.rows.size} selected` : "Select all"}</span>
        </label>
        {some && (
          <>
            <Button onClick={() => onDecide("reject")}>Reject…</Button>
            <Button variant="primary" onClick={() => onDecide("approve")}>
              Approve…
            </Button>
          </>
        )}
      </div>
    )
  );
}
