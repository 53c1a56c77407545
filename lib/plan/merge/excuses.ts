import type { Place } from "../../kinds/kept";
import { INSTANCE_LABEL, isKappMetadata, isTrackingMetadata } from "../../kinds/managers";
import { equal } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { sameAmount } from "../../manifest/quantity";
import { sameBytes } from "../../manifest/secret";
import { isEmpty, isPadding } from "../emptiness";
import { arrived } from "../pattern";
import { isUnder, rulesHere } from "../rule-scope";
import { explainByDefault } from "./implied";
import { keep, propose, rideAlong } from "./outcome";
import {
  emptyIsAbsent,
  fieldName,
  isInAtomicList,
  isLabelsOrAnnotations,
  isListItem,
  isUnset,
  type Merged,
  type Site,
} from "./site";

/** The outcome at a place where the two sides differ, if something other than ownership decides it. */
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

/** Driftgate owns whatever it once wrote back on someone else's behalf, such as another's item in an atomic list. */
export function wasOnlyCarried({ claims, earlier, context }: Site): boolean {
  return context.hasRecord && earlier === undefined && claims.some(({ writer }) => writer.isSelf);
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
  if (isEmpty(site.observed) || equal(site.observed, rule.value)) return keep(site, "equivalent", `${meaning}.`);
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
  const isArgoInstance =
    key === INSTANCE_LABEL &&
    (wasOnlyCarried(site) || site.claims.some(({ writer }) => writer.manager.startsWith("argocd-")));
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
