import { useState } from "react";

export interface Selection {
  ids: ReadonlySet<string>;
  /** Selects them all, unless they all are selected. */
  toggle: (ids: readonly string[]) => void;
  clear: () => void;
}

export function useSelection(): Selection {
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  return {
    ids: selected,
    toggle(ids) {
      const next = new Set(selected);
      const all = ids.every((id) => selected.has(id));
      for (const id of ids) next[all ? "delete" : "add"](id);
      setSelected(next);
    },
    clear: () => setSelected(new Set()),
  };
}
