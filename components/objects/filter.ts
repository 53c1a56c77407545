import type { ObjectQuery } from "@/lib/api/contract";
import { VERDICTS, type Verdict } from "@/lib/plan/plan";

export const MAX_SEARCH_LENGTH = 253;

export type Filter = { verdict: Verdict | undefined; q: string };

/** Anyone can edit an address, so a verdict that does not exist filters nothing. */
export function readFilter(verdict: string | null, q: string | null): Filter {
  return { verdict: VERDICTS.find((known) => known === verdict), q: (q ?? "").slice(0, MAX_SEARCH_LENGTH) };
}

export function queryOf({ verdict, q }: Filter): Pick<ObjectQuery, "verdict" | "q"> {
  return { verdict: verdict && [verdict], q: q.trim() || undefined };
}
