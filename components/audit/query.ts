import { ENTRY_LOOKS } from "@/components/history/looks";
import { searchIn, type Params } from "@/components/list/filter";
import type { AuditFilter, AuditType } from "@/lib/model/records";

/** Not the contract's list, which would bring zod to the browser. */
export const AUDIT_TYPES = Object.keys(ENTRY_LOOKS) as AuditType[];

const DAY_MS = 24 * 60 * 60 * 1000;

/** The address has whole days in UTC, the last one included. What is no day or type filters nothing. */
export function auditFilterIn(params: Params): AuditFilter {
  const type = AUDIT_TYPES.find((known) => known === params.get("type"));
  return {
    who: params.get("who")?.slice(0, 500) || undefined,
    type: type && [type],
    source: params.get("source") || undefined,
    object: params.get("object") || undefined,
    since: midnightOf(params.get("from"), 0),
    until: midnightOf(params.get("to"), DAY_MS),
    q: searchIn(params),
  };
}

function midnightOf(day: string | null, laterMs: number): string | undefined {
  const time = day !== null && /^[0-8]\d{3}-\d\d-\d\d$/.test(day) ? Date.parse(day) : NaN;
  return Number.isNaN(time) ? undefined : new Date(time + laterMs).toISOString();
}
