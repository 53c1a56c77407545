import { isPerson } from "../../kinds/managers";
import { SILENTLY_IMMUTABLE } from "../../kinds/recreation";
import { entriesAt, equal, get, isObject, type Json } from "../../manifest/json";
import { governingRule, type ActiveRule } from "../../rules/scope";
import type { Difference } from "../difference";
import { likeliestWriter, type Writer } from "../ownership";
import type { FieldClass } from "../types";
import { hasManifestMoved, holdsKeptValue, isKept } from "./keep-rule";
import { hasHistory, manifestMove } from "./manifest-moved";
import { isUnstable, type Merged, type Site } from "./site";

type Details = Pick<Difference, "decidedAt" | "onRecreate" | "reverts" | "hidden" | "isKept">;

/** The candidate keeps the observed value. */
export function keep(site: Site, fieldClass: FieldClass, reason: string, details: Details = {}): Merged {
  const governing = governingAt(site);
  const difference =
    governing?.rule.compare === "ignore"
      ? describe(site, "ignored", "An ignore rule keeps the live value.", false)
      : describe(site, fieldClass, reason, false);
  if (fieldClass === "ignored") difference.hidden = hasManifestMoved(site);
  const held =
    ["ignored", "allocated"].includes(difference.class) ||
    // Whoever creates or restores an object owns its defaults too, without having asked for them.
    site.claims.some(({ writer }) => writer.role === "controller" && (writer.applies || fieldClass === "foreign"));
  return { value: site.observed, differences: [Object.assign(difference, details)], held };
}

/** The candidate takes desired's side, without that being a reason to write. */
export function rideAlong(site: Site, reason: string, details: Details = {}): Merged {
  return unlessOverruled(site) ?? written(site, { ...describe(site, "ride-along", reason, true), ...details });
}

/** Desired asks for a change here. It triggers, unless a rule or the server says otherwise. */
export function propose(site: Site, reason?: string): Merged {
  const governing = governingAt(site);
  if (governing && isKept(site, governing))
    return keep(site, "ignored", "A keep rule lets the live value stand until the manifest changes here.", {
      isKept: true,
    });
  if (governing?.clears || governing?.rule.compare === "ride-along") {
    const why = governing.clears
      ? "The manifest leaves it unset, so an if-set rule clears it only along with another change."
      : "A ride-along rule writes it only along with another change.";
    // The rule is there to overwrite an older manifest's value or an operator's default, but not a person's or a scale.
    const isDeliberate = site.claims.some(
      ({ writer }) => isPerson(writer.manager, writer.role) || writer.subresource === "scale",
    );
    return rideAlong(site, why, { reverts: isDeliberate && reverts(site), hidden: hasManifestMoved(site) });
  }
  const { whyDriftStays } = site.context;
  if (whyDriftStays !== null && isDrift(site) && site.unselected === undefined)
    return keep(site, "ignored", whyDriftStays);
  return unlessOverruled(site) ?? written(site, trigger(site, reason));
}

function unlessOverruled(site: Site): Merged | null {
  if (governingAt(site)?.rule.compare === "ignore") return keep(site, "ignored", "");
  if (isUnstable(site)) return keep(site, "ride-along", "Admission gives it a new value on every write.");
  if (!site.excused) return null;
  const kept =
    site.observed === undefined
      ? keep(site, "equivalent", "The API server does not store this value.")
      : keep(site, "defaulted", "The API server, or its admission, turns the manifest into this very value.");
  return { ...kept, held: true };
}

function trigger(site: Site, given: string | undefined): Difference {
  const { desired, observed, earlier } = site;
  const difference = (fieldClass: FieldClass, reason: string): Difference => ({
    ...describe(site, fieldClass, given ?? reason, true),
    moved: hasHistory(site) && equal(earlier, observed),
    reverts: reverts(site),
    replacesKept: governingAt(site)?.rule.compare === "keep" && isWrittenByOthers(site) && !equal(earlier, observed),
    unselected: site.unselected !== undefined,
    frozen: site.frozen,
  });
  const fixed = whyImmutable(site);
  if (fixed) return { ...difference("immutable", fixed), reason: fixed };
  if (isDrift(site)) return difference("drifted", driftReason(site, likeliestWriter(site.claims)));
  if (desired === undefined) return difference("removed", "It is no longer in the manifest.");
  if (observed === undefined) return difference("added", "The manifest has it, and the live object does not.");
  return difference("changed", "The manifest has another value than the live object.");
}

/** Whether the cluster moved, and not the manifest. Without a history, only the live value's owner tells. */
function isDrift(site: Site): boolean {
  const move = manifestMove(site);
  return move === "unknown" ? isWrittenByOthers(site) : move === "none";
}

function reverts(site: Site): boolean {
  const { desired, observed, earlier, context } = site;
  if (context.verbatim) return false;
  // It goes because of another member of its union, so what counts is whether the manifest changed around it.
  if (site.unselected !== undefined) return equal(site.parent?.earlier, site.parent?.desired);
  if (isDrift(site)) return true;
  // A deployer's record does not show that anyone has reviewed this manifest against what was done since.
  const isOwnHistory = context.history !== null && !context.history.speaksFor;
  if (!isOwnHistory && isWrittenByOthers(site) && !equal(earlier, observed)) return true;
  if (earlier === undefined) return false;
  // A missing subtree is one field, and putting it back also restores the parts that the manifest left as they were.
  return observed === undefined ? sharePart(earlier, desired) : equal(earlier, desired);
}

function sharePart(a: Json | undefined, b: Json | undefined): boolean {
  if (equal(a, b)) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.some((item) => b.some((other) => sharePart(item, other)));
  return isObject(a) && isObject(b) && entriesAt(a).some(([key, value]) => sharePart(value, get(b, key)));
}

/** Changes that need a recreate although the server would not refuse them. */
function whyImmutable(site: Site): string | null {
  const governing = site.rules.active.findLast(
    ({ rule }) => !["one-of", "quantity", "ignore", "keep"].includes(rule.compare),
  );
  if (governing?.rule.compare === "immutable") return "An immutable rule says that it cannot change in place.";
  return SILENTLY_IMMUTABLE[site.shape.row ?? ""]?.(site.observed, site.parent?.desired) || null;
}

function isWrittenByOthers({ claims, observed }: Site): boolean {
  const others = claims.filter(({ writer }) => writer.role !== "ours").length;
  const isSubtree = typeof observed === "object" && observed !== null;
  return observed !== undefined && others > 0 && (!isSubtree || others === claims.length);
}

function driftReason({ desired, observed }: Site, writer: Writer | undefined): string {
  if (observed === undefined) return "It was deleted from the cluster, and the manifest still has it.";
  const by = writer ? ` by ${writer.manager}` : "";
  return desired === undefined
    ? `It was added in the cluster${by}, and the manifest does not have it.`
    : `It was changed in the cluster${by}, away from the manifest's value.`;
}

function written(site: Site, difference: Difference): Merged {
  return { value: site.desired, differences: [difference], held: false };
}

function governingAt(site: Site): ActiveRule | undefined {
  if (site.rules.active.length === 0) return undefined;
  // A subtree is one manager's only if nobody else has parts of their own in it.
  const managers = site.claims.map(({ writer }) => writer.manager);
  const hasParts = site.claims.some(({ fields }) => fields !== "all" && Object.keys(fields).length > 0);
  const isShared = hasParts && new Set(managers).size > 1;
  return governingRule(site.rules, isShared ? [] : managers, (active) => holdsKeptValue(site, active));
}

function describe(site: Site, fieldClass: FieldClass, reason: string, isWritten: boolean): Difference {
  const { desired, observed, observedPath } = site;
  return {
    path: desired === undefined ? observedPath : site.path,
    observedPath,
    desiredPath: site.path,
    desired,
    observed,
    class: fieldClass,
    reason,
    written: isWritten,
    // Whoever owns the list that an item was deleted from is the one who wrote that list last.
    writer: likeliestWriter(site.claims.filter(({ fields }) => observed !== undefined || fields === "all")),
    decidedAt: governingAt(site)?.depth,
  };
}
