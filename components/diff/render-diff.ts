import { contentOf, withoutBookkeepingAnnotations } from "@/lib/manifest/bookkeeping";
import type { KubeObject } from "@/lib/manifest/identity";
import type { JsonObject } from "@/lib/manifest/json";
import type { Field, Plan } from "@/lib/plan/types";
import { hunksOf, type Hunk, type Stride } from "./hunks";
import { SIDES, type Side } from "./marks";
import { alignRows, type Row } from "./rows";

export interface Line {
  text: string;
  side: Side;
  /** The innermost field that holds this line. */
  field: Field | undefined;
  differs: boolean;
  /** The other side's text, where the line was changed and not added or removed. */
  counterpart: string | undefined;
}

/** Line numbers, from 1 and inclusive. `focus` is the first line that differs, or else `start`. */
export interface LineRange {
  start: number;
  end: number;
  focus: number;
}

export interface Pane {
  text: string;
  lines: Line[];
  /** By field path. */
  ranges: Map<string, LineRange>;
}

export interface RenderedDiff {
  observed: Pane;
  desired: Pane;
  hunks: Hunk[];
  /** Both objects in one column. */
  inline: Pane;
}

export type Compared = Pick<Plan, "observed" | "desired" | "fields">;

export function renderDiff({ observed, desired, fields }: Compared): RenderedDiff {
  const objects = {
    observed: observed && withoutBookkeeping(observed),
    desired: desired && withoutBookkeeping(desired),
  };
  const rows = alignRows(objects, fields);
  return {
    observed: paneOf(rows, () => ["observed"]),
    desired: paneOf(rows, () => ["desired"]),
    hunks: hunksOf(rows.map(strideOf)),
    inline: paneOf(rows, (row) => (row.differs ? SIDES : ["desired"])),
  };
}

function withoutBookkeeping(object: JsonObject): JsonObject {
  return withoutBookkeepingAnnotations(contentOf(object as KubeObject));
}

function strideOf({ observed, desired, differs }: Row): Stride {
  if (observed && desired) return differs ? "changed" : "same";
  return observed ? "original" : "modified";
}

function paneOf(rows: Row[], sidesOf: (row: Row) => readonly Side[]): Pane {
  const lines: Line[] = [];
  const ranges = new Map<string, LineRange>();
  const focused = new Set<string>();
  for (const row of rows) {
    for (const side of sidesOf(row)) {
      const cell = row[side];
      if (!cell) continue;
      const { differs } = row;
      const counterpart = differs ? row[side === "observed" ? "desired" : "observed"]?.text : undefined;
      const end = lines.push({ text: cell.text, side, field: cell.fields.at(-1), differs, counterpart });
      for (const { path } of cell.fields) {
        const range = { start: end, focus: end, ...ranges.get(path), end };
        if (differs && !focused.has(path)) {
          focused.add(path);
          range.focus = end;
        }
        ranges.set(path, range);
      }
    }
  }
  return { text: lines.map((line) => line.text).join("\n"), lines, ranges };
}
