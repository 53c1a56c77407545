import { MAP_NAMES, PLAIN_NAMES, POINTER_NAMES } from "../../kinds/zero-values";
import { equal } from "../../manifest/json";
import { hasHistory } from "./manifest-moved";
import type { Mover } from "./mover";
import { fieldName, type Site } from "./site";

/**
 * Whether a stated zero that the live object lacks is one that Go's `omitempty` leaves out. That drops a plain field's
 * zero, which means nothing, and keeps a pointer's, which does. Schemas do not tell the two apart, and Kubernetes does
 * not record who deleted a field. So the more that a zero could mean, the more evidence it takes.
 */
export function isOmittedZero(site: Site, mover: Mover): boolean {
  const { desired, parent } = site;
  const name = fieldName(site);
  if (name === undefined || !parent || !hasHistory(site)) return false;
  if (equal(desired, [])) return true;
  // A map's entry is never left out.
  if (site.context.isBuiltIn || isMap(parent)) return false;

  const writers = rootOf(site).claims.map(({ writer }) => writer);
  const isRewritten = writers.some(
    ({ role, alsoControls, applies, subresource }) =>
      (role === "controller" || alsoControls) && !applies && subresource === "",
  );
  // An empty struct is a choice, as in `selfSigned: {}`.
  if (equal(desired, {})) return isMap(site) && isRewritten;
  if ((desired !== "" && desired !== false && desired !== 0) || POINTER_NAMES.has(name)) return false;
  // Whoever owns an atomic value wrote it last. An apply states a value, and is no round trip.
  if (site.inAtomic) return mover === "controller" && site.claims.some(({ writer }) => !writer.applies);
  return isRewritten && (desired === "" ? writers.every(({ role }) => role !== "hand") : PLAIN_NAMES.has(name));
}

/** Where a schema is open, only the names that Kubernetes itself gives to maps tell. */
function isMap(site: Site): boolean {
  const { form } = site.shape;
  return form === "map" || (form === "open" && MAP_NAMES.has(fieldName(site) ?? ""));
}

function rootOf(site: Site): Site {
  return site.parent ? rootOf(site.parent) : site;
}
