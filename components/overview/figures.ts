import { OUT_OF_SYNC, UNCLEAR } from "@/components/list/filter";
import { hrefOf, type SearchParams } from "@/components/ui/href";
import type { Tally } from "@/lib/model/records";

/** In the order of a meter. `filter` makes the list of objects show just what the figure counts. */
export const FIGURES: { name: keyof Tally; label: string; filter: SearchParams }[] = [
  { name: "inSync", label: "In sync", filter: { verdict: "in-sync" } },
  {
    name: "byOwnership",
    label: "Of those, by ownership only",
    filter: { verdict: "in-sync", evidence: "managed-fields" },
  },
  { name: "outOfSync", label: "Out of sync", filter: { verdict: OUT_OF_SYNC } },
  { name: "unclear", label: "Unclear: invalid or unknown", filter: { verdict: UNCLEAR } },
];

export function objectsHref(...filters: SearchParams[]): string {
  return hrefOf("/objects", Object.fromEntries(filters.flatMap((filter) => Object.entries(filter))));
}

export function totalOf({ inSync, outOfSync, unclear }: Tally): number {
  return inSync + outOfSync + unclear;
}

/** Rounded down, so that 100% means all of them. */
export function percentInSync(tally: Tally): string {
  const total = totalOf(tally);
  const parts = total < 100 ? 1 : 10;
  return total === 0 ? "–" : `${Math.floor((100 * parts * tally.inSync) / total) / parts}%`;
}

/** `50,000`, on the server and in any browser. */
export function numeral(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;
}
