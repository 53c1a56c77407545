import { equal } from "../../manifest/json";
import { sameAmount } from "../../manifest/quantity";
import type { ActiveRule } from "../../rules/scope";
import { ownersOf } from "../ownership";
import { hasHistory, manifestMove } from "./manifest-moved";
import type { Site } from "./site";

/** Whether a keep rule with a value is about what this place holds. If not, it counts for nothing here. */
export function holdsKeptValue(site: Site, { rule, depth }: ActiveRule): boolean {
  if (rule.compare !== "keep" || rule.value === undefined) return false;
  if (site.path.length > depth && site.parent) return holdsKeptValue(site.parent, { rule, depth, clears: false });
  const { context, path } = site;
  // At a gate, the value that is to stand is the request's.
  const [kept, replaced] = context.verbatim ? [site.desired, site.observed] : [site.observed, site.desired];
  if (!context.stated.is(rule.value, path, kept)) return false;
  if (rule.insteadOf !== undefined) return context.stated.is(rule.insteadOf, path, replaced);
  return context.verbatim || !hasHistory(site) || !hasManifestMoved(site);
}

/** Whether the keep rule that governs this place lets the live value stand. */
export function isKept(site: Site, { rule }: ActiveRule): boolean {
  if (rule.compare !== "keep") return false;
  if (rule.value !== undefined || site.context.verbatim) return true;
  // With no history, a field that only the manifest has is as likely new there as deleted from the cluster.
  return !hasManifestMoved(site) && (site.observed !== undefined || hasHistory(site));
}

/** Whether the manifest is known to say something new here. */
export function hasManifestMoved(site: Site): boolean {
  const { desired, earlier, parent } = site;
  const move = manifestMove(site);
  if (move === "unknown") {
    // What a deployer alone owns is what its last manifest said.
    const owners = ownersOf(site.claims);
    return (
      site.observed !== undefined && owners.length > 0 && site.claims.every(({ writer }) => writer.role === "ours")
    );
  }
  if (site.unselected !== undefined && !equal(parent?.earlier, parent?.desired)) return true;
  if (move === "none") return desired === undefined && isInDroppedSection(site);
  return !(site.shape.isQuantity && sameAmount(earlier, desired));
}

/** A map's key and a list's item stand alone, but a section's field does not. */
function isInDroppedSection({ parent }: Site): boolean {
  if (parent?.shape.form !== "struct" || parent.desired !== undefined) return false;
  return parent.earlier !== undefined || isInDroppedSection(parent);
}
