import { UNIONS } from "../../kinds/structure";
import { entriesAt, equal, get, isObject, listAt, type Json } from "../../manifest/json";
import { hasRulesBelow } from "../../rules/scope";
import { triggers, type Difference } from "../difference";
import { indexItems } from "../locate";
import { ownersOf } from "../ownership";
import { decide, settle } from "./decide";
import { isImpliedContainer } from "./excuses";
import { manifestMove } from "./manifest-moved";
import { keep, propose } from "./outcome";
import { isLabelsOrAnnotations, isListItem, stays, type Merged, type Ruling, type Site } from "./site";

/** Merges a value that only the live object has: as one field, or by `mergeChildren` for each of its parts. */
export function mergeLeftover(site: Site, mergeChildren: (site: Site) => Merged): Merged {
  if (site.unselected !== undefined) return propose(site, `It cannot stay, because ${site.unselected}.`);
  const ruling = decide(site);
  if (!isMergedByParts(site, ruling)) return settle(site, ruling);

  const inner = mergeChildren(site);
  const written = inner.differences.filter((difference) => difference.written);
  if (written.some(triggers) && !isListItem(site) && inner.held && cannotStandAlone(site, inner))
    return propose(site, "The manifest no longer has this section, and what others added to it cannot stand alone.");

  const apart =
    isLabelsOrAnnotations(site) || inner.differences.some(({ decidedAt = 0 }) => decidedAt > site.path.length);
  // The server makes an implied section anyway, so what someone put into it is theirs to answer for, field by field.
  const isEdited = isImpliedContainer(site) && written.some((part) => part.class === "drifted" || isOthers(part));
  const canGo = !isListItem(site) && !inner.held && !isEdited;
  const isOwnShell =
    ruling.kind === "write" &&
    !isImpliedContainer(site) &&
    inner.differences.every((part) => part.class === "defaulted");

  if (canGo && (apart ? written.some(triggers) : written.length > 0 || isOwnShell)) {
    if (apart) return { value: undefined, differences: written, held: false };
    return propose(site, ruling.kind === "write" ? ruling.reason : undefined);
  }
  const held = inner.held || isListItem(site);
  if (written.length > 0) return { ...inner, value: sizeOf(inner.value) > 0 ? inner.value : undefined, held };
  return { ...(apart ? inner : asOneField(site, inner, ruling)), held };
}

function isMergedByParts(site: Site, ruling: Ruling): boolean {
  const { observed, shape, witnesses } = site;
  const isDropped = !site.whole && manifestMove(site) === "dropped";
  if (sizeOf(observed) === 0 || (site.inAtomic && ruling.kind === "stay" && !isDropped)) return false;
  // An item goes whole. One that a controller has made its own stays whole, unless that says which parts it wants.
  if (isListItem(site))
    return ruling.kind === "stay" && !shape.atomic && (!isDropped || ownersOf(site.claims).some((it) => it.applies));
  if (isObject(observed) ? !shape.atomic : indexItems(shape, listAt(observed)) !== null) return true;
  // An atomic value of ours may also hold what a controller or admission put into it, or what a rule speaks of.
  if (isDropped && !equal(site.earlier, observed)) return true;
  return ruling.kind === "write" && (witnesses.some((made) => sizeOf(made) > 0) || hasRulesBelow(site.rules));
}

/** Whether what would remain of a section that the manifest dropped is no valid section. */
function cannotStandAlone(site: Site, { value, differences }: Merged): boolean {
  if (site.whole || manifestMove(site) !== "dropped" || differences.some((part) => part.class === "ignored"))
    return false;
  if (site.context.dropsSections && site.shape.form !== "map" && !Array.isArray(value)) return true;
  const union = UNIONS[site.shape.type ?? ""];
  const isMember = (name: string): boolean =>
    !!union && ("by" in union ? name === union.by : !union.shared.includes(name));
  const hasMember = (section: Json | undefined): boolean => entriesAt(section).some(([name]) => isMember(name));
  const isLost = (name: string): boolean => get(value, name) === undefined && get(site.observed, name) !== undefined;
  return site.shape.required.some(isLost) || (hasMember(site.observed) && !hasMember(value));
}

function isOthers({ writer }: Difference): boolean {
  return writer !== undefined && writer.role !== "ours";
}

function sizeOf(value: Json | undefined): number {
  return typeof value === "object" && value !== null ? Object.keys(value).length : 0;
}

/** A subtree that stays is one field, unless its parts stay for different reasons. */
function asOneField(site: Site, inner: Merged, ruling: Ruling): Merged {
  const [first, ...others] = inner.differences.filter((part) => part.class !== "defaulted");
  if (!first) {
    if (isImpliedContainer(site) || site.excused)
      return keep(site, "defaulted", "The manifest leaves it unset, and these are its defaults.");
    return settle(site, ruling.kind === "stay" ? ruling : stays("foreign", "A controller needs it, so it stays."));
  }
  const alike = others.every((part) => part.class === first.class && part.writer?.manager === first.writer?.manager);
  const mustStayApart = inner.differences.some((part) => part.onRecreate !== undefined);
  const isKept = [first, ...others].every((part) => part.isKept);
  return alike && !mustStayApart ? keep(site, first.class, first.reason, { isKept }) : inner;
}
