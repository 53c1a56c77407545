import { createContext, use, type ReactNode } from "react";
import type { DecisionKind, ReconciliationRow, SharedRow } from "@/lib/model/records";
import type { Plan } from "@/lib/plan/types";
import type { Group } from "@/lib/report/group-schemas";

/** A preview's changes are not reconciliations, so they have no state. Only someone who is signed in gets `rejections`. */
export type ReadRow = Pick<ReconciliationRow, "rejections"> &
  (SharedRow | (Pick<SharedRow, "id" | "object"> & { state: null; checkedAt: null }));

/** All that differs between reading a revision signed in, through a share link, and as a preview. */
export interface Reading {
  rowsOf: (ids: readonly string[]) => ReadRow[];
  linkTo: (id: string, field?: string) => string;
  readPlan: (id: string, signal: AbortSignal) => Promise<Plan>;
  /** Absent where the reader cannot decide. */
  controls?: {
    select: (ids: readonly string[]) => void;
    decide: (decision: DecisionKind, ids: readonly string[]) => void;
    checkbox: (ids: readonly string[], label: string) => ReactNode;
    buttons: (group: Group) => ReactNode;
  };
  /** Under a group's lines. */
  footer?: (group: Group) => ReactNode;
}

export const ReadingContext = createContext<Reading | null>(null);

export function useReading(): Reading {
  const reading = use(ReadingContext);
  if (!reading) throw new Error("A revision's rows need a ReadingContext");
  return reading;
}

/** Looks rows up by id, in the order asked. */
export function indexRows<Row extends ReadRow>(rows: readonly Row[]): (ids: readonly string[]) => Row[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return (ids) => ids.flatMap((id) => byId.get(id) ?? []);
}
