import { EVIDENCE } from "@/lib/manifest/evidence";
import { DEPLOYED_BY } from "@/lib/model/discovered";
import type { DeployerOrOwn, ObjectFilter, ObjectListFilter } from "@/lib/model/records";
import { STANDINGS } from "@/lib/model/standing";
import { VERDICTS } from "@/lib/plan/types";

export const MAX_SEARCH_LENGTH = 253;

/** Stands in an address for the empty namespace of cluster-scoped objects. No namespace can be named so. */
export const NO_NAMESPACE = "-";

export const OUT_OF_SYNC = "out-of-sync";
export const UNCLEAR = "unclear";

/** What an address may give in a verdict's place. */
export const VERDICT_GROUPS = [
  { name: OUT_OF_SYNC, label: "Out of sync", verdicts: STANDINGS.outOfSync },
  { name: UNCLEAR, label: "Invalid or unknown", verdicts: STANDINGS.unclear },
];

export type Params = Pick<URLSearchParams, "get">;

export function searchIn(params: Params): string | undefined {
  return params.get("q")?.slice(0, MAX_SEARCH_LENGTH).trim() || undefined;
}

/** Anyone can edit an address, so a verdict that does not exist filters nothing. */
export function filterIn(params: Params): ObjectFilter {
  const read = (name: string): string | undefined => params.get(name) || undefined;
  const verdict = VERDICTS.find((known) => known === read("verdict"));
  return {
    cluster: read("cluster"),
    source: read("source"),
    namespace: read("namespace") === NO_NAMESPACE ? "" : read("namespace"),
    kind: read("kind"),
    verdict: verdict ? [verdict] : VERDICT_GROUPS.find(({ name }) => name === read("verdict"))?.verdicts,
    q: searchIn(params),
  };
}

export function objectFilterIn(params: Params): ObjectListFilter {
  return {
    ...filterIn(params),
    deployer: (Object.keys(DEPLOYED_BY) as DeployerOrOwn[]).find((known) => known === params.get("deployer")),
    evidence: EVIDENCE.find((known) => known === params.get("evidence")),
  };
}

export function isFiltered(filter: object): boolean {
  return Object.values(filter).some((value) => value !== undefined);
}

/** What the server rendered, if the address still asks for the same. */
export function ifRenderedFor<Initial extends { query: object }>(query: object, initial: Initial): Initial | undefined {
  return JSON.stringify(query) === JSON.stringify(initial.query) ? initial : undefined;
}
