import {
  ACCESS_AND_EXPOSURE,
  holdsNetworkRules,
  holdsPrivilege,
  hostVolumesOf,
  isWideningMetadata,
  POD_PRIVILEGES,
} from "../../kinds/privilege";
import type { Json } from "../../manifest/json";
import { fieldName, isLabelsOrAnnotations, type Site } from "./site";

/** Whether the live value here is, holds or is part of something that widens privilege or exposure. */
export function widens(site: Site): boolean {
  if (isLabelsOrAnnotations(site.parent))
    return isWideningMetadata(site.context.observed.kind, fieldName(site) ?? "", site.observed);
  return isInGrant(site) || holdsPrivilege(site.observed, nearestName(site), hostVolumesAround(site));
}

function isInGrant(site: Site): boolean {
  const { observed: value, desired: stated, parent } = site;
  if (!parent || value === undefined) return false;
  if (holdsNetworkRules(site.context.observed.kind, fieldName(site))) return true;
  const test = ACCESS_AND_EXPOSURE[site.shape.row ?? ""] ?? POD_PRIVILEGES[fieldName(site) ?? ""];
  return (test?.({ value, stated, within: nearestName(parent) }) ?? false) || isInGrant(parent);
}

function hostVolumesAround({ parent }: Site): Json[] {
  return parent ? [...hostVolumesOf(parent.observed), ...hostVolumesAround(parent)] : [];
}

/** The field that a site is, or whose list it is an item of. */
function nearestName(site: Site): string | undefined {
  return fieldName(site) ?? (site.parent ? nearestName(site.parent) : undefined);
}
