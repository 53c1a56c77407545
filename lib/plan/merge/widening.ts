import {
  ACCESS_AND_EXPOSURE,
  holdsNetworkRules,
  hostVolumesOf,
  isWideningMetadata,
  POD_PRIVILEGES,
} from "../../kinds/privilege";
import { entriesAt, get, listAt, type Json } from "../../manifest/json";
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

/** A further mount of a host path counts too. */
function holdsPrivilege(value: Json | undefined, within: string | undefined, hostVolumes: readonly Json[]): boolean {
  if (Array.isArray(value)) return listAt(value).some((item) => holdsPrivilege(item, within, hostVolumes));
  if (within === "volumeMounts") return hostVolumes.includes(get(value, "name") ?? null);
  return entriesAt(value).some(
    ([name, part]) =>
      POD_PRIVILEGES[name]?.({ value: part, within, stated: undefined }) === true ||
      holdsPrivilege(part, name, hostVolumes),
  );
}

function hostVolumesAround({ parent }: Site): Json[] {
  return parent ? [...hostVolumesOf(parent.observed), ...hostVolumesAround(parent)] : [];
}

/** The field that a site is, or whose list it is an item of. */
function nearestName(site: Site): string | undefined {
  return fieldName(site) ?? (site.parent ? nearestName(site.parent) : undefined);
}
