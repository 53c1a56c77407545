import { DEFAULTS, type Derive } from "../../kinds/defaults";
import { ALIASES, DERIVED } from "../../kinds/derived";
import type { Place } from "../../kinds/kept";
import { INSTANCE_LABEL, isKappMetadata, isTrackingMetadata } from "../../kinds/managers";
import { equal, get, isEmpty, isObject, type Json, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { sameAmount } from "../../manifest/quantity";
import { sameBytes } from "../../manifest/secret";
import { arrived, isUnder, rulesHere } from "../../rules/scope";
import { ownersOf } from "../ownership";
import { isPadding } from "../shape";
import { hasHistory } from "./manifest-moved";
import { keep, propose, rideAlong } from "./outcome";
import {
  emptyIsAbsent,
  fieldName,
  isInAtomicList,
  isLabelsOrAnnotations,
  isListItem,
  isUnset,
  type Implied,
  type Merged,
  type Site,
} from "./site";

/** The outcome at a place where the two sides differ, if a rule, a default or an allocation explains it. */
export function excuse(site: Site): Merged | null {
  const unset = isUnset(site);
  return (
    bySpelling(site, unset) ??
    byDefaultRule(site) ??
    byKeptValue(site, unset) ??
    (unset ? explainByDefault(site) : null) ??
    (site.desired === undefined ? (asTrackingMetadata(site) ?? asPadding(site)) : null)
  );
}

function bySpelling(site: Site, unset: boolean): Merged | null {
  const { desired, observed, shape } = site;
  if (unset && !isListItem(site) && emptyIsAbsent(site) && isEmpty(observed)) {
    return keep(site, "equivalent", "Under this field's rule, empty and absent are the same.");
  }
  if (unset && observed === undefined) return keep(site, "equivalent", "The API server does not store an empty value.");
  if ((shape.isQuantity || isUnder(site.rules, "quantity")) && sameAmount(desired, observed)) {
    return keep(site, "equivalent", "Both are the same quantity.");
  }
  return shape.isBytes && sameBytes(desired, observed) ? keep(site, "equivalent", "Both are the same bytes.") : null;
}

function byDefaultRule(site: Site): Merged | null {
  const rule = rulesHere(site.rules).findLast((candidate) => candidate.compare === "default");
  if (!rule || !isEmpty(site.desired)) return null;
  const meaning = `A default rule says that an empty value means ${printJson(rule.value)}`;
  if (isEmpty(site.observed) || site.context.stated.is(rule.value, site.path, site.observed))
    return keep(site, "equivalent", `${meaning}.`);
  return explainByDefault(site) ?? propose(site, `${meaning}, and the live object has another.`);
}

function byKeptValue(site: Site, unset: boolean): Merged | null {
  const candidates = site.observed === undefined ? [] : arrived(site.kept);
  if (candidates.length === 0) return null;
  const place: Place = {
    desired: site.desired,
    observed: site.observed,
    parent: site.parent ?? site,
    root: site.context,
    writtenByOthers: site.claims.some(({ writer }) => writer.role !== "ours"),
  };
  const row = candidates.find(
    ({ subject }) => (unset || subject.evenIfSet) && (subject.when?.(place) ?? true),
  )?.subject;
  if (!row) return null;
  if (row.releasedWhen?.(place))
    return rideAlong(site, "The manifest moves this node port, or its port's name, to another port.");
  return { ...keep(site, row.class, row.reason, { onRecreate: row.onRecreate }), held: true };
}

function asTrackingMetadata(site: Site): Merged | null {
  const key = fieldName(site) ?? "";
  const isOnObject = site.path.length === 3 && isLabelsOrAnnotations(site.parent);
  // A recreate writes it back, and so makes it ours.
  const wasNeverStated = hasHistory(site) && site.earlier === undefined;
  const isArgoInstance =
    key === INSTANCE_LABEL &&
    site.claims.some(({ writer }) => writer.manager.startsWith("argocd-") || (writer.isSelf && wasNeverStated));
  if (!isKappMetadata(key) && !(isOnObject && (isArgoInstance || isTrackingMetadata(key, site.observed)))) return null;
  const reason = "A deployer recognises the object by it, so it stays.";
  return { ...keep(site, "foreign", reason, { onRecreate: "carried" }), held: true };
}

/**
 * A controller's Go client pads a custom resource's list as it rewrites it. The padding is left out if the list is
 * written, or it would be ours from then on. In a built-in kind, an empty value that the server stores means something.
 */
function asPadding(site: Site): Merged | null {
  if (site.context.isBuiltIn || !isInAtomicList(site) || isListItem(site) || !isPadding(site.observed)) return null;
  const byController = site.earlier === undefined && site.claims.some(({ writer }) => writer.role === "controller");
  if (!byController) return null;
  return {
    ...keep(site, "equivalent", "A controller left this empty value when it rewrote the list."),
    value: undefined,
  };
}

/** The default of the field `name` of an object: its share of the parent's default, else its own. */
export function impliedBelow(parent: Site, name: string): Implied | undefined {
  const inherited = parent.implied;
  if (inherited && (inherited.fillsKeys || isUnset(parent))) {
    const [fresh, was] = [get(inherited.fresh, name), get(inherited.was, name)];
    if (fresh !== undefined || was !== undefined) return { ...inherited, fresh, was };
  }
  if (!parent.shape.declares(name)) return undefined;
  const shape = parent.shape.field(name);
  const derive = DERIVED[shape.row ?? ""];
  const listed = derive ?? DEFAULTS[shape.row ?? ""];
  if (typeof listed === "function") return computed(parent, listed, derive !== undefined);
  const value = listed ?? shape.default;
  if (value === undefined) return undefined;
  return { fresh: value, was: value, derived: false, fillsKeys: listed !== undefined };
}

function computed({ desired, observed, earlier, context }: Site, derive: Derive, derived: boolean): Implied {
  const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
  const desiredParent = asObject(desired);
  const was = derive({ parent: asObject(observed), desiredParent, root: context.observed });
  const fresh = derived ? derive({ parent: desiredParent, desiredParent, root: context.desired }) : was;
  const root = context.history?.manifest;
  const before =
    derived && root && isObject(earlier) ? derive({ parent: earlier, desiredParent: earlier, root }) : undefined;
  return { fresh, was, earlier: before, derived, fillsKeys: true };
}

/** Whether the server would make this very container, so that only its contents can differ. */
export function isImpliedContainer({ implied, observed }: Site): boolean {
  const fresh = implied?.fresh;
  return isObject(fresh) && Object.keys(fresh).every((key) => get(observed, key) !== undefined);
}

/** The outcome for a field that the manifest leaves unset, if a default explains its live value. */
function explainByDefault(site: Site): Merged | null {
  const { implied, observed, context } = site;
  if (!implied || observed === undefined) return null;
  const holds = (value: Json | undefined): boolean =>
    equal(value, observed) || (site.shape.isQuantity && sameAmount(value, observed));
  const defaulted = (): Merged => keep(site, "defaulted", "The manifest leaves it unset, and this is its default.");
  if (holds(implied.fresh)) return defaulted();
  if (!implied.derived) return null;

  const owners = ownersOf(site.claims);
  const wasAuthored = site.earlier !== undefined || owners.some(({ applies, role }) => applies || role === "hand");
  if (wasAuthored && ALIASES.has(site.shape.row ?? "")) return null;
  // What followed from the previous manifest follows this one, whoever took it over by an Update.
  const isInherited =
    (holds(implied.earlier) || site.unselected !== undefined) && !owners.some(({ applies }) => applies);
  const byController =
    !site.whole &&
    !site.inAtomic &&
    owners.some(({ role, isSpared, isSelf }) => (role === "controller" ? !isInherited : isSpared && !isSelf));
  const isUnclaimed = site.claims.length === 0 && site.earlier === undefined && !context.removesUnowned;
  // kubectl owns the defaults that its first apply caused, and its annotation shows that it never asked for this one.
  const isKubectls =
    context.lastAppliedAt !== null &&
    owners.some(({ ownsLastApplied, role }) => ownsLastApplied && role === "ours") &&
    context.lastAppliedAt(site.path) === undefined;
  if (holds(implied.was) || ((isUnclaimed || isKubectls) && !isObject(observed))) {
    if (byController || !context.rederives) return defaulted();
    const reason = "Its default follows from other fields, so the API server derives it again on an update.";
    return rideAlong(site, reason, { decidedAt: site.path.length });
  }
  // Whoever creates an object owns its defaults too, and a default can outlive the value that it came from.
  return context.rederives || wasAuthored || isObject(observed) ? null : defaulted();
}
