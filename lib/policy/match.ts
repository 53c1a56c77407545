import { DATA_HOLDERS, NEVER_RECREATED } from "../kinds/recreation";
import { parsePath, type FieldPath, type Step } from "../manifest/field-path";
import { groupKindOf, type ObjectRef } from "../manifest/identity";
import { get, isObject, listAt, type Json } from "../manifest/json";
import { keyText } from "../manifest/json-text";
import type { Grant, Policy } from "../model/records";
import type { Impact, Plan, TakenAlong } from "../plan/types";
import { advance, arrived, awaiting, type Awaited, type Move } from "../rules/scope";
import { fitsGlob } from "../text/glob";

export interface Place extends ObjectRef {
  cluster: string;
  source: string;
}

const LIMITS = ["clusters", "namespaces", "sources"] as const;

/** A value that a write sets or takes away, and the way to it from the top of its object. */
interface Written {
  moves: Move[];
  value: Json | undefined;
}

type Waiting = readonly Awaited<null>[];

const SIDES = ["observed", "desired", "predicted"] as const;

/** The part of a match that needs no plan. */
export function matchesPlace({ match, automatic }: Policy, place: Place): boolean {
  const groupKind = groupKindOf(place);
  // Deleting a Namespace deletes all that is in it, so it is guarded like its content. It is not trusted like it.
  const namespace = groupKind === "Namespace" && !automatic ? place.name : place.namespace;
  return (
    fits(match.clusters, place.cluster) &&
    fits(match.sources, place.source) &&
    fits(match.namespaces, namespace) &&
    (fits(match.kinds, place.kind) || fits(match.kinds, groupKind))
  );
}

export function matchesPlan({ match: { verdicts, impacts, paths } }: Policy, plan: Plan): boolean {
  return (
    (verdicts?.some((verdict) => verdict === plan.verdict) ?? true) &&
    (impacts?.some((impact) => plan.impacts.some(({ kind }) => kind === impact)) ?? true) &&
    (paths === undefined || writesAnyOf(plan, paths))
  );
}

/** Whether these policies' automatic ones together cover every impact, and every field that would be written. */
export function coverAll(policies: readonly Policy[], plan: Plan): boolean {
  // One listed impact is enough to be guarded. To be trusted, a plan may have no other.
  const listsEveryImpact = ({ match }: Policy): boolean =>
    plan.impacts.every(({ kind }) => match.impacts?.includes(kind) ?? kind !== "data-loss");
  const covering = policies.filter(
    (policy) => policy.automatic && matchesPlan(policy, plan) && listsEveryImpact(policy),
  );
  if (covering.length === 0) return false;
  const paths = covering.flatMap(({ match }) => match.paths ?? []);
  return covering.some(({ match }) => match.paths === undefined) || writesOnly(plan, paths);
}

/** The policy less the names that these grants do not reach, or null if it bears on nothing that they do. */
export function withinGrants(policy: Policy, grants: readonly Grant[]): Policy | null {
  const reaches = (names: string[] | undefined, patterns: string[] | undefined): boolean =>
    names?.some((name) => fits(patterns, name)) ?? true;
  const near = grants.filter((grant) => LIMITS.every((limit) => reaches(grant[limit], policy.match[limit])));
  if (near.length === 0) return null;
  const match = { ...policy.match };
  for (const limit of LIMITS)
    match[limit] &&= match[limit].filter((pattern) => near.some((grant) => reaches(grant[limit], [pattern])));
  return { ...policy, match };
}

/** Case is ignored, so that `kinds: [secret]` does not quietly guard nothing. */
export function fits(patterns: string[] | undefined, name: string | null): boolean {
  if (patterns === undefined) return true;
  return name !== null && patterns.some((pattern) => fitsGlob(pattern.toLowerCase(), name.toLowerCase()));
}

/** Whether any field that would be written lies at or under one of the paths. */
export function writesAnyOf(plan: Plan, paths: readonly string[]): boolean {
  return writtenBy(plan).some(({ moves, value }) => reaches(awaiting(null, paths), moves, value, "some"));
}

/** Whether every field that would be written does. */
function writesOnly(plan: Plan, paths: readonly string[]): boolean {
  return writtenBy(plan).every(({ moves, value }) => reaches(awaiting(null, paths), moves, value, "every"));
}

/** Anything but an update writes or removes the whole object. */
function writtenBy(plan: Plan): Written[] {
  if (plan.verdict !== "update") return SIDES.flatMap((side) => (plan[side] ? [{ moves: [], value: plan[side] }] : []));
  return plan.fields
    .filter((field) => field.triggers || field.class === "ride-along")
    .flatMap((field) => {
      const sides = SIDES.filter((side) => field[side] !== undefined);
      return (sides.length > 0 ? sides : SIDES).map((side) => {
        const path = parsePath((side === "observed" ? field.observedPath : undefined) ?? field.path);
        return { moves: movesAlong(path, plan[side]), value: field[side] };
      });
    });
}

/** A policy may name a list's item by its position or by any of its fields, whichever way the plan names it. */
function movesAlong(path: FieldPath, object: Json): Move[] {
  let here: Json | undefined = object;
  return path.map((step) => {
    if ("field" in step) {
      here = get(here, step.field);
      return { step };
    }
    const items: Json[] = Array.isArray(here) ? here : [];
    const position = "index" in step ? step.index : items.findIndex((item) => isNamedBy(step, item));
    here = items[position];
    return { step, position, item: here };
  });
}

/** A manifest may leave out a key that has a default, such as a port's protocol. */
function isNamedBy(step: Exclude<Step, { field: string } | { index: number }>, item: Json): boolean {
  if ("value" in step) return keyText(item) === step.value;
  return Object.entries(step.key).every(([name, text]) => keyText(get(item, name) ?? text) === text);
}

/** A write above a path is judged by the leaves of its value. */
function reaches(waiting: Waiting, moves: Move[], value: Json | undefined, leaves: "some" | "every"): boolean {
  if (arrived(waiting).length > 0) return true;
  if (waiting.length === 0) return false;
  const [move, ...rest] = moves;
  if (move) return reaches(advance(waiting, move), rest, value, leaves);
  const children = childrenOf(value);
  return children.length > 0 && children[leaves]((child) => reaches(waiting, child.moves, child.value, leaves));
}

function childrenOf(value: Json | undefined): Written[] {
  if (Array.isArray(value))
    return value.map((item, index) => ({ moves: [{ step: { index }, position: index, item }], value: item }));
  if (!isObject(value)) return [];
  return Object.entries(value).map(([field, child]) => ({ moves: [{ step: { field } }], value: child }));
}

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
