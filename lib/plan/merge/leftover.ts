import { SHARED_LISTS } from "../../kinds/structure";
import { isObject, listAt, type Json } from "../../manifest/json";
import { hasRulesBelow } from "../../rules/scope";
import { triggers, type Difference } from "../difference";
import { indexItems } from "../locate";
import { likeliestWriter, ownersOf } from "../ownership";
import { isImpliedContainer, wasOnlyCarried } from "./excuses";
import { keep, propose } from "./outcome";
import { isLabelsOrAnnotations, isListItem, type Merged, type Site } from "./site";

/** Decides about a value that only the live object has. `mergeChildren` does so for each of its parts. */
export function mergeLeftover(site: Site, mergeChildren: (site: Site) => Merged): Merged {
  if (site.unselected !== undefined) return propose(site, `It cannot stay, because ${site.unselected}.`);
  if (isListItem(site) && isOursToRemove(site)) return propose(site);
  if (!hasParts(site)) return isOursToRemove(site) ? propose(site) : keepForeign(site);

  const inner = mergeChildren(site);
  const written = inner.differences.filter((difference) => difference.written);
  const apart =
    isLabelsOrAnnotations(site) || inner.differences.some(({ decidedAt = 0 }) => decidedAt > site.path.length);
  // The server makes an implied section anyway, so what someone put into it is theirs to answer for, field by field.
  const isEdited = isImpliedContainer(site) && written.some(({ writer }) => writer && writer.role !== "ours");
  const canGo = !isListItem(site) && !inner.held && !isEdited;

  if (canGo && (apart ? written.some(triggers) : written.length > 0 || isOwnShell(site, inner.differences))) {
    return apart ? { value: undefined, differences: written, held: false } : propose(site);
  }
  const held = inner.held || isListItem(site);
  if (written.length > 0) return { ...inner, value: sizeOf(inner.value) > 0 ? inner.value : undefined, held };
  return { ...(apart ? inner : asOneField(site, inner)), held };
}

function isOursToRemove(site: Site): boolean {
  if (site.whole) return true;
  const owners = ownersOf(site.claims);
  if (owners.some(({ isSpared, isSelf }) => isSpared && !(isSelf && site.earlier !== undefined))) return false;
  const roles = owners.map(({ role }) => role);
  const list = site.parent?.shape.row ?? "";
  if (list in SHARED_LISTS && roles.includes("controller")) return site.earlier !== undefined;
  if (roles.includes("controller")) return false;
  if ((list in SHARED_LISTS || list === "meta.ObjectMeta.ownerReferences") && wasOnlyCarried(site)) return false;
  if (roles.includes("ours")) return true;
  if (roles.includes("hand")) return !isLabelsOrAnnotations(site.parent);
  return site.earlier !== undefined || site.context.removesUnowned;
}

function hasParts(site: Site): boolean {
  const { observed, shape, witnesses } = site;
  if (sizeOf(observed) === 0) return false;
  if (isObject(observed) ? !shape.atomic : indexItems(shape, listAt(observed)) !== null) return true;
  // An atomic value of ours may also hold what admission put into it, or what a rule speaks of.
  return (witnesses.some((made) => sizeOf(made) > 0) || hasRulesBelow(site.rules)) && isOursToRemove(site);
}

function sizeOf(value: Json | undefined): number {
  return typeof value === "object" && value !== null ? Object.keys(value).length : 0;
}

/** A section that we asked for, and in which the server then put nothing but defaults. */
function isOwnShell(site: Site, parts: readonly Difference[]): boolean {
  return !isImpliedContainer(site) && parts.every((part) => part.class === "defaulted") && isOursToRemove(site);
}

function keepForeign(site: Site): Merged {
  const writer = likeliestWriter(site.claims);
  const reason = writer
    ? `${writer.manager} set it, so it is not the manifest's to remove.`
    : "No manifest is known to have set it, so it stays.";
  const kept = keep(site, "foreign", reason);
  // What nobody owns in a struct is most likely a default, and goes with it. Keys and items stand on their own.
  const standsAlone = site.excused || writer !== undefined || site.parent?.shape.form !== "struct";
  return { ...kept, held: kept.held || standsAlone };
}

/** A subtree that stays is one field, unless its parts stay for different reasons. */
function asOneField(site: Site, inner: Merged): Merged {
  const [first, ...others] = inner.differences.filter((part) => part.class !== "defaulted");
  if (!first) {
    const isDefault = isImpliedContainer(site) || site.excused;
    return isDefault
      ? keep(site, "defaulted", "The manifest leaves it unset, and these are its defaults.")
      : keepForeign(site);
  }
  const alike = others.every((part) => part.class === first.class && part.writer?.manager === first.writer?.manager);
  const mustStayApart = inner.differences.some((part) => part.onRecreate !== undefined);
  return alike && !mustStayApart ? keep(site, first.class, first.reason) : inner;
}
