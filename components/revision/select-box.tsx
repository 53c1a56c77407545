import type { ReactNode } from "react";
import type { Selection } from "./use-selection";

export function SelectBox({
  selection,
  ids,
  label,
}: {
  selection: Selection;
  ids: readonly string[];
  label: string;
}): ReactNode {
  const count = ids.filter((id) => selection.ids.has(id)).length;
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={count > 0 && count === ids.length}
      ref={(box) => {
        if (box) box.indeterminate = count > 0 && count < ids.length;
      }}
      onChange={() => selection.toggle(ids)}
    />
  );
}
