import { get, isObject, type Json } from "../manifest/json";
import { parsePath, type FieldPath, type Step } from "../plan/field-path";
import { keyText } from "../plan/item-step";
import { advance, arrived, awaiting, type Awaited, type Move } from "../plan/pattern";
import type { Plan } from "../plan/plan";

/** A value that a write sets or takes away, and the way to it from the top of its object. */
interface Written {
  moves: Move[];
  value: Json | undefined;
}

type Waiting = readonly Awaited<null>[];

const SIDES = ["observed", "desired", "predicted"] as const;

/** Whether any field that would be written lies at or under one of the paths. */
export function writesAnyOf(plan: Plan, paths: readonly string[]): boolean {
  return writtenBy(plan).some(({ moves, value }) => reaches(awaiting(null, paths), moves, value, "some"));
}

/** Whether every field that would be written does. */
export function writesOnly(plan: Plan, paths: readonly string[]): boolean {
  return writtenBy(plan).every(({ moves, value }) => reaches(awaiting(null, paths), moves, value, "every"));
}

/** Anything but an update writes or removes the whole object. */
function writtenBy(plan: Plan): Written[] {
  if (plan.verdict !== "update") return SIDES.flatMap((side) => (plan[side] ? [{ moves: [], value: plan[side] }] : []));
  return plan.fields
    .filter((field) => field.triggers || field.class === "ride-along")
    .flatMap((field) => {
      const sides = SIDES.filter((side) => field[side] !== undefined);
      return (sides.length > 0 ? sides : SIDES).map((side) => {
        const path = parsePath((side === "observed" ? field.observedPath : undefined) ?? field.path);
        return { moves: movesAlong(path, plan[side]), value: field[side] };
      });
    });
}

/** A policy may name a list's item by its position or by any of its fields, whichever way the plan names it. */
function movesAlong(path: FieldPath, object: Json): Move[] {
  let here: Json | undefined = object;
  return path.map((step) => {
    if ("field" in step) {
      here = get(here, step.field);
      return { step };
    }
    const items: Json[] = Array.isArray(here) ? here : [];
    const position = "index" in step ? step.index : items.findIndex((item) => isNamedBy(step, item));
    here = items[position];
    return { step, position, item: here };
  });
}

/** A manifest may leave out a key that has a default, such as a port's protocol. */
function isNamedBy(step: Exclude<Step, { field: string } | { index: number }>, item: Json): boolean {
  if ("value" in step) return keyText(item) === step.value;
  return Object.entries(step.key).every(([name, text]) => keyText(get(item, name) ?? text) === text);
}

/** A write above a path is judged by the leaves of its value. */
function reaches(waiting: Waiting, moves: Move[], value: Json | undefined, leaves: "some" | "every"): boolean {
  if (arrived(waiting).length > 0) return true;
  if (waiting.length === 0) return false;
  const [move, ...rest] = moves;
  if (move) return reaches(advance(waiting, move), rest, value, leaves);
  const children = childrenOf(value);
  return children.length > 0 && children[leaves]((child) => reaches(waiting, child.moves, child.value, leaves));
}

function childrenOf(value: Json | undefined): Written[] {
  if (Array.isArray(value))
    return value.map((item, index) => ({ moves: [{ step: { index }, position: index, item }], value: item }));
  if (!isObject(value)) return [];
  return Object.entries(value).map(([field, child]) => ({ moves: [{ step: { field } }], value: child }));
}
