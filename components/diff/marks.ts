import { parsePath, printPath } from "@/lib/manifest/field-path";
import type { JsonObject } from "@/lib/manifest/json";
import type { Field } from "@/lib/plan/types";
import { locate, type Slot } from "./locate";

export const SIDES = ["observed", "desired"] as const;
export type Side = (typeof SIDES)[number];
export type Sides<T> = Record<Side, T>;

/** What the plan says about one place in one object. Marks form a sparse tree of the object's shape. */
export interface Mark {
  field?: Field;
  /** On an observed list item: the index of the same item in the desired list. */
  partner?: number;
  /** Fields under here that neither object holds, each with the rest of its path. */
  unplaced: { field: Field; rest: string }[];
  children: Map<Slot, Mark>;
}

export function markFields(objects: Sides<JsonObject | null>, fields: Field[]): Sides<Mark> {
  const roots = { observed: emptyMark(), desired: emptyMark() };
  for (const field of fields) {
    const path = parsePath(field.path);
    const slots = {
      observed: locate(objects.observed, parsePath(field.observedPath ?? field.path)),
      desired: locate(objects.desired, path),
    };
    const holders = SIDES.filter((side) => field[side] !== undefined && slots[side].length === path.length);
    for (const side of holders) markAt(roots[side], slots[side]).field = field;

    if (holders.length === 0) {
      const side = slots.observed.length > slots.desired.length ? "observed" : "desired";
      const parent = slots[side].slice(0, path.length - 1);
      markAt(roots[side], parent).unplaced.push({ field, rest: printPath(path.slice(parent.length)) });
    }

    for (const [depth, step] of path.entries()) {
      const partner = slots.desired[depth];
      if (typeof partner !== "number" || depth >= slots.observed.length) continue;
      // A one-sided field's index says nothing of the other side, and neither does its own key.
      if (holders.length < 2 && ("index" in step || depth === path.length - 1)) break;
      markAt(roots.observed, slots.observed.slice(0, depth + 1)).partner = partner;
    }
  }
  return roots;
}

function markAt(root: Mark, slots: Slot[]): Mark {
  return slots.reduce((mark, slot) => {
    const child = mark.children.get(slot) ?? emptyMark();
    mark.children.set(slot, child);
    return child;
  }, root);
}

function emptyMark(): Mark {
  return { unplaced: [], children: new Map() };
}
