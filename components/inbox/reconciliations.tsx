import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { BatchDialog, type BatchDecision } from "@/components/batch/batch-dialog";
import type { Shortcut } from "@/components/keys/shortcuts";
import { byId, PagedList } from "@/components/list/paged-list";
import type { Pages } from "@/components/list/use-pages";
import { maySomewhere } from "@/lib/model/may";
import type { ReconciliationRow } from "@/lib/model/records";
import { BatchBar } from "./batch-bar";
import { InboxRow } from "./inbox-row";
import { useSelection } from "./use-selection";

interface Props {
  pages: Pages<ReconciliationRow>;
  total: number | undefined;
  /** Whether the rows await a decision. */
  isOpen: boolean;
  empty: ReactNode;
}

export function Reconciliations({ pages, total, isOpen, empty }: Props): ReactNode {
  const decides = maySomewhere(useIdentity(), "approver") && isOpen;
  const selection = useSelection(pages);
  const [batch, setBatch] = useState<{ decision: BatchDecision; rows: ReconciliationRow[] }>();

  /** The selection if there is one, and otherwise the row that the reader is on. */
  function begin(decision: BatchDecision, current?: ReconciliationRow): void {
    const rows = selection.rows.size > 0 ? [...selection.rows.values()] : current && [current];
    if (rows) setBatch({ decision, rows });
  }

  const keys = (current: ReconciliationRow | undefined): Shortcut[] => [
    { keys: ["x"], label: "Select the row", run: () => current && selection.toggle(current) },
    { keys: ["a"], label: "Approve the selection or row…", run: () => begin("approve", current) },
    { keys: ["r"], label: "Reject the selection or row…", run: () => begin("reject", current) },
  ];

  return (
    <>
      <PagedList
        label="Reconciliations"
        pages={pages}
        idOf={byId}
        total={total}
        keys={decides ? keys : undefined}
        toolbar={decides && <BatchBar pages={pages} selection={selection} onDecide={begin} />}
        empty={empty}
      >
        {(row) => (
          <InboxRow row={row} selected={selection.rows.has(row.id)} onToggle={decides ? selection.toggle : undefined} />
        )}
      </PagedList>
      {batch && <BatchDialog {...batch} onDecided={() => selection.replace([])} onClose={() => setBatch(undefined)} />}
    </>
  );
}
