import type { Approval, Policy } from "../api/contract";
import { listOf } from "../plan/wording";

interface Member {
  groups: readonly string[];
}

type Demand = Pick<Policy, "approvals" | "from" | "including">;

export function wantsPeople({ approvals, from, including, notBySubmitter }: Policy): boolean {
  return Boolean(approvals ?? from ?? including ?? notBySubmitter);
}

/** What these approvers, who are all different people, still lack. Each policy must be satisfied by itself. */
export function shortfall(
  policies: readonly Policy[],
  approvers: readonly Member[],
): Pick<Approval, "needs" | "openTo"> {
  const demands: Demand[] = policies.filter(wantsPeople);
  const unmet = (demands.length > 0 ? demands : [{}])
    .map((demand) => progressOf(demand, approvers))
    .filter(({ given, required }) => given < required)
    .sort((a, b) => b.required - b.given - (a.required - a.given));
  const [furthest] = unmet;
  if (!furthest) return { needs: null, openTo: null };

  const wanted = [...new Set(unmet.flatMap((progress) => progress.wanted))];
  return {
    needs: `${furthest.given} of ${furthest.required}${wanted.length > 0 ? `, needs ${listOf(wanted, 10)}` : ""}`,
    openTo: unmet.every(({ openTo }) => openTo) ? [...new Set(unmet.flatMap(({ openTo }) => openTo ?? []))] : null,
  };
}

function progressOf(
  { approvals: required = 1, from, including = [] }: Demand,
  approvers: readonly Member[],
): { given: number; required: number; wanted: string[]; openTo: string[] | undefined } {
  const openTo = from && [...from, ...including];
  const counted = approvers.filter(({ groups }) => openTo?.some((group) => groups.includes(group)) ?? true);
  const missing = including.filter((group) => !counted.some(({ groups }) => groups.includes(group)));
  // The last place is kept for a group that is missing, however many others approve.
  const given = Math.min(counted.length, missing.length > 0 ? required - 1 : required);
  const wanted = missing.map((group) => `someone from ${group}`);
  if (from && required - given > missing.length) {
    const more = required - given - missing.length;
    wanted.push(`${more === 1 ? "someone" : `${more} people`} from ${from.join(" or ")}`);
  }
  return { given, required, wanted, openTo };
}
