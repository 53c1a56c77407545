import { groupBy } from "../../manifest/group-by";
import { entriesAt, equal, get, isObject, type Json } from "../../manifest/json";
import { canonicalJson } from "../../manifest/json-text";

/** Past this many comparisons, items that were changed are traced by their order alone. */
const MAX_COMPARISONS = 40_000;
const LIKE_PREFIX = 40;

/**
 * For each live item of a list without identities, the item of the previous manifest that it came from. One that has
 * none was added in the cluster. In doubt an item counts as changed, so that no old value survives as an addition.
 */
export function traceItems(earlier: readonly Json[], observed: readonly Json[]): (Json | undefined)[] {
  if (earlier.length === 0) return [];
  const unclaimed = groupBy([...earlier.keys()], (e) => canonicalJson(earlier[e] ?? null));
  const origins = observed.map((item) => unclaimed.get(canonicalJson(item))?.shift());
  const lost = new Set([...unclaimed.values()].flat().sort((a, b) => a - b));
  const untraced = [...observed.keys()].filter((o) => origins[o] === undefined);

  const candidates =
    lost.size * untraced.length > MAX_COMPARISONS
      ? [...lost].map((e, n) => ({ e, o: untraced[n], likeness: 0 }))
      : [...lost].flatMap((e) => untraced.map((o) => ({ e, o, likeness: likeness(earlier[e], observed[o]) })));
  for (const { e, o } of candidates.sort((a, b) => b.likeness - a.likeness))
    if (o !== undefined && origins[o] === undefined && lost.delete(e)) origins[o] = e;
  return origins.map((e) => earlier[e ?? -1]);
}

/** From 0 to 1: how much of what was stated the live value has. A flag is like the same flag with another value. */
function likeness(stated: Json | undefined, live: Json | undefined): number {
  if (equal(stated, live)) return 1;
  if (typeof stated === "string" && typeof live === "string") {
    let shared = 0;
    while (shared < LIKE_PREFIX && shared < stated.length && stated[shared] === live[shared]) shared++;
    return shared / (2 * LIKE_PREFIX);
  }
  const parts = Array.isArray(stated)
    ? stated.map((item, index) => likeness(item, Array.isArray(live) ? live[index] : undefined))
    : entriesAt(stated).map(([key, part]) => likeness(part, get(live, key)));
  if (parts.length === 0) return Number(isObject(stated) && isObject(live));
  return parts.reduce((sum, part) => sum + part) / parts.length;
}
