import { isPlaceholder, isRespelt } from "../../kinds/rewrites";
import { entriesAt, equal, get, isEmpty, isObject, type Json } from "../../manifest/json";
import { ownersOf } from "../ownership";
import { fieldName, isListItem, stays, WRITE, type Ruling, type Site } from "./site";

/** What the manifest did at one place since the previous one. `none` also covers a field that neither has. */
export type ManifestMove = "set" | "dropped" | "none" | "unknown";

/** Each part of a large atomic value asks about the whole. */
const moves = new WeakMap<Site, ManifestMove>();

export function manifestMove(site: Site): ManifestMove {
  const move = moves.get(site) ?? findMove(site);
  moves.set(site, move);
  return move;
}

function findMove(site: Site): ManifestMove {
  const { desired, earlier, parent } = site;
  if (!hasHistory(site)) return "unknown";
  // Items with no identity are paired by likeness, so it is their list that tells best.
  if (equal(earlier, desired) || (site.inAtomic && parent && manifestMove(parent) === "none")) return "none";
  return desired === undefined ? "dropped" : "set";
}

/** Whether the previous manifest is known here. A deployer's record is silent where only other deployers have written. */
export function hasHistory({ context: { history }, claims, parent }: Site): boolean {
  if (!history?.speaksFor) return history !== null;
  if (claims.length === 0) return parent === null || hasHistory(parent);
  const writers = claims.map(({ writer }) => writer);
  return writers.some(history.speaksFor) || writers.every(({ role }) => role !== "ours");
}

/** The first question. Null if what the manifest did does not settle it. */
export function byManifest(site: Site): Ruling | null {
  const move = manifestMove(site);
  if (site.desired === undefined && isAnotherDeployers(site, move))
    return stays("foreign", "Another deployer set it, so it is not this manifest's to remove.");
  if (move === "set")
    return [site.earlier, site.desired].every((it) => isPlaceholder(fieldName(site), it)) ? null : WRITE;
  return move === "dropped" ? dropped(site) : null;
}

function isAnotherDeployers({ claims, inAtomic }: Site, move: ManifestMove): boolean {
  const others = ownersOf(claims).filter(({ role, isSpared }) => role === "ours" && isSpared);
  return !inAtomic && others.some(({ isSelf }) => !(isSelf && move === "dropped"));
}

/** It goes, whoever took it over, unless a controller applies it too or has made the value its own. */
function dropped(site: Site): Ruling | null {
  const controllers = ownersOf(site.claims).filter(({ role }) => role === "controller");
  // An atomic list has one owner for all its items, so that tells nothing about this one.
  if (controllers.length === 0 || (site.inAtomic && isListItem(site))) return WRITE;
  if (!site.inAtomic && controllers.some(({ applies }) => applies)) return null;
  const isEdited = site.claims.some(({ writer }) => writer.role === "hand");
  return isEdited || stillHolds(site.observed, site.earlier) ? WRITE : null;
}

/** Whether a live value says all that a manifest said. Defaults, other spellings and additions do not count. */
function stillHolds(live: Json | undefined, stated: Json | undefined): boolean {
  if (live === undefined) return isEmpty(stated) || stated === false || stated === 0;
  if (isObject(stated)) return entriesAt(stated).every(([key, part]) => stillHolds(get(live, key), part));
  if (Array.isArray(stated) && Array.isArray(live))
    return stated.every((item, index) => stillHolds(live[index], item) || live.some((it) => stillHolds(it, item)));
  return equal(live, stated) || isRespelt(stated, live);
}
