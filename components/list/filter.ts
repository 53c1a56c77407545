import type { ObjectFilter } from "@/lib/model/records";
import { VERDICTS } from "@/lib/plan/types";

export const MAX_SEARCH_LENGTH = 253;

/** Stands in an address for the empty namespace of cluster-scoped objects. No namespace can be named so. */
export const NO_NAMESPACE = "-";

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
    verdict: verdict && [verdict],
    q: searchIn(params),
  };
}

export function isFiltered(filter: object): boolean {
  return Object.values(filter).some((value) => value !== undefined);
}

/** What the server rendered, if the address still asks for the same. */
export function ifRenderedFor<Initial extends { query: object }>(query: object, initial: Initial): Initial | undefined {
  return JSON.stringify(query) === JSON.stringify(initial.query) ? initial : undefined;
}
