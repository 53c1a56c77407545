import { DATA_HOLDERS, NEVER_RECREATED } from "../kinds/recreation";
import { groupKindOf } from "../manifest/identity";
import { listAt } from "../manifest/json";
import type { Policy } from "../model/records";
import type { Impact, Plan, TakenAlong } from "../plan/types";
import { fits, type Place } from "./match";

/** Whether the policy could guard something that goes with the object at this place. If none could, nothing is listed. */
export function looksInside({ match, automatic, freeze }: Policy, place: Place): boolean {
  if ((automatic && !freeze) || !fits(match.clusters, place.cluster)) return false;
  if (!fits(match.sources, place.source)) return groupKindOf(place) in NEVER_RECREATED;
  const picksObjects = match.kinds !== undefined || Boolean(match.impacts?.includes("data-loss"));
  if (place.namespace === null) return picksObjects || match.namespaces !== undefined;
  return picksObjects && fits(match.namespaces, place.namespace);
}

/**
 * What the policy guards among the objects that would be deleted too. Each counts as a delete of every field.
 * The latest plan that has looked is right, since contents come and go during a review.
 */
export function guardedInside(policy: Policy, place: Place, plans: readonly Plan[]): TakenAlong[] {
  if (!looksInside(policy, place)) return [];
  const { kinds, namespaces, sources, verdicts, impacts } = policy.match;
  const own = plans.flatMap((plan) => plan.impacts.map(({ kind }) => kind));
  // A plan does not name the other sources whose objects it takes along, so it may be any.
  if (!fits(sources, place.source) && !own.includes("deletes-wanted")) return [];
  if (verdicts?.some((verdict) => verdict === "delete" || verdict === plans[0]?.verdict) === false) return [];

  const listed = plans.findLast(({ takesAlong }) => takesAlong)?.takesAlong ?? [];
  return [...listed, ...plans.flatMap((plan) => claimsDeletedBy(plan, place))].filter(({ kind, namespace }) => {
    const loss: Impact["kind"][] = kind in DATA_HOLDERS || kind === "*" ? ["data-loss"] : [];
    return (
      fitsKind(kinds, kind) &&
      (namespace === "*" || fits(namespaces, namespace)) &&
      (impacts?.some((impact) => ["delete", ...loss, ...own].includes(impact)) ?? true)
    );
  });
}

/** A StatefulSet loses data only by its retention policy. The claims need not name it as their owner yet. */
function claimsDeletedBy({ impacts, observed }: Plan, place: Place): TakenAlong[] {
  const deletes =
    groupKindOf(place) === "StatefulSet.apps" &&
    listAt(observed, "spec", "volumeClaimTemplates").length > 0 &&
    impacts.some(({ kind }) => kind === "data-loss");
  return deletes ? [{ kind: "PersistentVolumeClaim", namespace: place.namespace }] : [];
}

function fitsKind(patterns: string[] | undefined, groupKind: string): boolean {
  const [kind = "", ...group] = groupKind.split(".");
  if (kind !== "*") return fits(patterns, kind) || fits(patterns, groupKind);
  if (patterns === undefined || group.length === 0) return true;
  // Any kind may be in an API group that does not answer, unless the pattern names another group.
  return patterns.some((pattern) => !pattern.includes(".") || fits([pattern.replace(/^.*?\./, "")], group.join(".")));
}
