import { DEFAULTS, type Derive } from "../../kinds/defaults";
import { ALIASES, DERIVED } from "../../kinds/derived";
import { CLIENT_SIDE_APPLY } from "../../kinds/managers";
import { equal, get, isObject, type Json, type JsonObject } from "../../manifest/json";
import { sameAmount } from "../../manifest/quantity";
import { ownersOf } from "../ownership";
import { keep, rideAlong } from "./outcome";
import { isUnset, type Implied, type Merged, type Site } from "./site";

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

function computed({ desired, observed, context }: Site, derive: Derive, derived: boolean): Implied {
  const asObject = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
  const desiredParent = asObject(desired);
  const was = derive({ parent: asObject(observed), desiredParent, root: context.observed });
  const fresh = derived ? derive({ parent: desiredParent, desiredParent, root: context.desired }) : was;
  return { fresh, was, derived, fillsKeys: true };
}

/** Whether the server would make this very container, so that only its contents can differ. */
export function isImpliedContainer({ implied, observed }: Site): boolean {
  const fresh = implied?.fresh;
  return isObject(fresh) && Object.keys(fresh).every((key) => get(observed, key) !== undefined);
}

/** The outcome for a field that the manifest leaves unset, if a default explains its live value. */
export function explainByDefault(site: Site): Merged | null {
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
  const byController =
    !site.whole && owners.some(({ role, isSpared, isSelf }) => role === "controller" || (isSpared && !isSelf));
  const isUnclaimed = site.claims.length === 0 && site.earlier === undefined && !context.removesUnowned;
  // kubectl owns the defaults that its first apply caused, and its annotation shows that it never asked for this one.
  const isKubectls = owners.some(({ manager }) => manager === CLIENT_SIDE_APPLY) && context.kubectlOmitted(site.path);
  if (holds(implied.was) || ((isUnclaimed || isKubectls) && !isObject(observed))) {
    if (byController || !context.rederives) return defaulted();
    const reason = "Its default follows from other fields, so the API server derives it again on an update.";
    return rideAlong(site, reason, { decidedAt: site.path.length });
  }
  // Whoever creates an object owns its defaults too, and a default can outlive the value that it came from.
  return context.rederives || wasAuthored || isObject(observed) ? null : defaulted();
}
