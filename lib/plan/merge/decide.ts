import { byCluster } from "./cluster-moved";
import { byManifest } from "./manifest-moved";
import { keep, propose } from "./outcome";
import { WRITE, type Merged, type Ruling, type Site } from "./site";

/**
 * Whose side wins at a place where the two differ, once no rule, default or allocation has explained it (excuses.ts).
 *
 * 1. Did the manifest move here? Then it has its way (manifest-moved.ts).
 * 2. If not, who moved the cluster, and what did they do? (cluster-moved.ts)
 * 3. Which is it: a deployer, a person or a controller? Only this looks at a name (mover.ts).
 */
export function decide(site: Site): Ruling {
  if (site.whole) return WRITE;
  return byManifest(site) ?? byCluster(site);
}

/** Decides about a place as one field. */
export function settle(site: Site, ruling = decide(site)): Merged {
  if (ruling.kind === "write") return propose(site, ruling.reason);
  const kept = keep(site, ruling.class, ruling.reason);
  // What nobody owns in a struct is most likely a default, and goes with it. Keys and items stand on their own.
  const standsAlone = site.excused || site.claims.length > 0 || site.parent?.shape.form !== "struct";
  return { ...kept, held: kept.held || standsAlone };
}
