import { get, type Json } from "../manifest/json";
import { parsePattern, type FieldPath, type PathPattern, type PatternStep, type Step } from "./field-path";
import { keyText } from "./item-step";

/** Something that waits for a walk to reach its path. It has arrived when no step remains. */
export interface Awaited<Subject> {
  subject: Subject;
  remaining: PathPattern;
  /** How many of the steps taken were wildcards. */
  wildcards: number;
}

/** One step of a walk. A list item also answers to its position and to any of its fields. */
export interface Move {
  step: Step;
  position?: number;
  item?: Json;
}

export function awaiting<Subject>(subject: Subject, paths: readonly string[]): Awaited<Subject>[] {
  return paths.map((path) => ({ subject, remaining: parsePattern(path), wildcards: 0 }));
}

export function advance<Subject>(awaited: readonly Awaited<Subject>[], move: Move): Awaited<Subject>[] {
  const next: Awaited<Subject>[] = [];
  for (const { subject, remaining, wildcards } of awaited) {
    const step = remaining[0];
    if (step && fits(step, move))
      next.push({ subject, remaining: remaining.slice(1), wildcards: wildcards + Number("any" in step) });
  }
  return next;
}

export function arrived<Subject>(awaited: readonly Awaited<Subject>[]): Awaited<Subject>[] {
  return awaited.filter(({ remaining }) => remaining.length === 0);
}

/** Whether `path` is at or under what the pattern names. */
export function covers(pattern: string, path: FieldPath): boolean {
  return parsePattern(pattern).every((wanted, depth) => {
    const step = path[depth];
    return step !== undefined && fits(wanted, { step });
  });
}

function fits(wanted: PatternStep, { step, position, item }: Move): boolean {
  if ("any" in wanted) return wanted.any === "item" || "field" in step;
  // Neither a JSON pointer nor jq's `[]` says whether it goes into a list or a map.
  if ("index" in wanted && "field" in step) return String(wanted.index) === step.field;
  if ("field" in wanted || "field" in step) return "field" in wanted && "field" in step && wanted.field === step.field;
  if ("index" in wanted) return wanted.index === position;
  if ("value" in wanted) return item !== undefined && wanted.value === keyText(item);
  return Object.entries(wanted.key).every(([name, text]) => {
    const value = get("key" in step ? step.key : undefined, name) ?? get(item, name);
    return value !== undefined && keyText(value) === text;
  });
}
