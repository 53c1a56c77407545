import { useState } from "react";
import type { Pages } from "@/components/list/use-pages";
import type { ReconciliationRow } from "@/lib/model/records";
import { whyNot } from "@/lib/model/why-not";

export interface Selection {
  /** By id, as they were when they were ticked. A plan that changes afterwards is refused, never swapped in. */
  rows: ReadonlyMap<string, ReconciliationRow>;
  toggle: (row: ReconciliationRow) => void;
  replace: (rows: ReconciliationRow[]) => void;
}

export function isSelectable(row: ReconciliationRow): boolean {
  return whyNot("reject", row) === null;
}

/** It holds only what the list shows, so that nobody decides rows which a filter hides, or which have ended. */
export function useSelection({ key: list, items = [] }: Pages<ReconciliationRow>): Selection {
  const [held, hold] = useState({ list, rows: new Map<string, ReconciliationRow>() });
  if (held.list !== list) hold({ list, rows: new Map() });
  const listed = new Set(items.filter(isSelectable).map(({ id }) => id));
  const selected = new Map([...held.rows].filter(([id]) => listed.has(id)));

  return {
    rows: selected,
    toggle(row) {
      const rows = new Map(selected);
      if (!rows.delete(row.id) && isSelectable(row)) rows.set(row.id, row);
      hold({ list, rows });
    },
    replace: (rows) => hold({ list, rows: new Map(rows.map((row) => [row.id, row])) }),
  };
}
