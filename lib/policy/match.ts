import type { Grant, Policy } from "../api/contract";
import { groupKindOf, type ObjectRef } from "../manifest/identity";
import { fitsGlob } from "../plan/glob";
import type { Plan } from "../plan/plan";
import { writesAnyOf, writesOnly } from "./written";

export interface Place extends ObjectRef {
  cluster: string;
  source: string;
}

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

const LIMITS = ["clusters", "namespaces", "sources"] as const;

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
