import type { ReconciliationRow } from "@/lib/model/records";

export type Alike = [ReconciliationRow, ...ReconciliationRow[]];

/** Gathers the rows that would read the same but for their names. The rarest come first, so that no crowd buries one. */
export function gatherAlike(rows: readonly ReconciliationRow[]): Alike[] {
  const sets = new Map<string, Alike>();
  for (const row of rows) {
    const key = JSON.stringify([row.verdict, row.object.hook, row.summary, row.impacts.map(({ message }) => message)]);
    const set = sets.get(key);
    if (set) set.push(row);
    else sets.set(key, [row]);
  }
  return [...sets.values()].sort((a, b) => a.length - b.length);
}
