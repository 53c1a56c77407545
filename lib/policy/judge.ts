import { ADMIN_PERSON } from "../model/may";
import { millisecondsOf, type Approval, type Policy } from "../model/records";
import { needsConfirmation, NO_PERSON, whyBarred } from "../model/why-not";
import type { Plan, TakenAlong } from "../plan/types";
import { listOf } from "../text/wording";
import { freezeAt } from "./freeze";
import { coverAll, guardedInside, matchesPlace, matchesPlan, writesAnyOf, type Place } from "./match";

export type Submitter = Approval["barred"][number];

/** One approval, with its giver as they were at the time. */
export interface Vote extends Submitter {
  groups: string[];
  at: number;
  /** The id of the API token that it was given with. */
  token?: string;
  /** Given by a policy, not by a person. */
  automatic: boolean;
  /** The policies that an admin's override set aside. It does not reach one that matches only later. */
  waives: string[];
}

export interface Case {
  place: Place;
  /** The plan that was reviewed, and then the latest one, if that is another. The strictest reading of them wins. */
  plans: readonly Plan[];
  submitters: readonly Submitter[];
  /** The object's fields that are being fought over. */
  fought?: readonly string[];
  /** The source has had the object in the cluster, so to create it would undo someone's delete. */
  wasLive?: boolean;
  /** At most one for a person. */
  votes: readonly Vote[];
}

export interface Judgement {
  /** Its `policies` are empty if none matches. One approval is then enough. */
  approval: Approval;
  lapsed: { vote: Vote; reason: string }[];
  /** The policies that would approve it now, with nobody asked. */
  automaticBy: string[];
  /** When the clock alone may change this judgement. Infinity if never. */
  changesAt: number;
}

interface Member {
  groups: readonly string[];
}

type Demand = Pick<Policy, "approvals" | "from" | "including">;

/** Says whether a change may be written. Every decision, button and write goes by this. */
export function judge(policies: readonly Policy[], facts: Case, now: number): Judgement {
  const { place, plans, submitters, fought = [], wasLive = false, votes } = facts;
  const direct = policies.filter(
    (policy) => matchesPlace(policy, place) && plans.some((plan) => matchesPlan(policy, plan)),
  );
  const inside = new Map(
    policies.map((policy) => [policy, direct.includes(policy) ? [] : guardedInside(policy, place, plans)]),
  );
  const matching = policies.filter((policy) => direct.includes(policy) || inside.get(policy)?.length);
  const takesAlong = describeTaken([...inside.values()].flat());
  // A policy guards what is taken along. It vouches only for what it matches itself.
  const trusting = direct.filter((policy) => policy.automatic);
  const lifetime = Math.min(
    ...matching.map(({ expiresAfter }) => (expiresAfter ? millisecondsOf(expiresAfter) : Infinity)),
  );
  const waived = votes.filter(({ at }) => now < at + lifetime).flatMap(({ waives }) => waives);
  const binding = matching.filter(({ name }) => !waived.includes(name));
  const barred = binding.some(({ notBySubmitter }) => notBySubmitter) ? [...submitters] : [];
  // Whoever holds the admin token may also have approved, or submitted, under their own name.
  const peopleOnly = binding.some(({ approvals = 1, notBySubmitter }) => approvals > 1 || notBySubmitter);
  const uncovered = obstacleToAutomatic(matching, trusting, plans);
  const obstacle = uncovered ?? revertIn(trusting, plans, wasLive) ?? fightIn(plans, fought);

  function whyLapsed(vote: Vote): string | null {
    if (vote.automatic) return uncovered === null ? obstacle : "No policy approves it automatically any more.";
    if (now >= vote.at + lifetime) return "It expired.";
    if (peopleOnly && vote.person === ADMIN_PERSON) return NO_PERSON;
    return whyBarred(barred, vote, "they");
  }
  const lapsed = votes.flatMap((vote) => {
    const reason = whyLapsed(vote);
    return reason === null ? [] : [{ vote, reason }];
  });
  const holding = votes.filter((vote) => whyLapsed(vote) === null);
  const people = holding.filter(({ automatic }) => !automatic);
  const expiry = Math.min(...people.map(({ at }) => at + lifetime));
  const { frozen, changesAt } = freezeAt(binding, now);

  const automatic = trusting.map(({ name }) => name);
  const notAutomatic = obstacle ?? (plans.at(-1)?.verified ? null : "The API server has not checked it yet.");
  return {
    approval: {
      policies: matching.map(({ name }) => name),
      ...shortfall(binding, holding),
      approvers: people.map(({ person, name }) => ({ person, name })),
      barred,
      peopleOnly,
      expiresAt: expiry === Infinity ? null : new Date(expiry).toISOString(),
      frozen,
      overridden: waived.length > 0,
      notAutomatic: automatic.length > 0 ? notAutomatic : null,
      ...(takesAlong && { takesAlong }),
    },
    lapsed,
    automaticBy: notAutomatic === null ? automatic : [],
    changesAt: Math.min(changesAt, expiry),
  };
}

function describeTaken(taken: readonly TakenAlong[]): string | null {
  if (taken.length === 0) return null;
  const found = taken.filter(({ unlisted }) => !unlisted);
  const kinds = (found.length > 0 ? found : taken).map(({ kind }) => kind.replace(/^\*\.?/, "") || "its contents");
  const names = listOf([...new Set(kinds)]);
  return found.length > 0
    ? `A policy applies to what it takes along: ${names}.`
    : `A policy applies to what it may take along, since ${names} could not be listed.`;
}

/** What was done in the cluster, perhaps in an emergency, is undone unasked only by a policy with `selfHeal`. */
function revertIn(trusting: readonly Policy[], plans: readonly Plan[], wasLive: boolean): string | null {
  const healing = trusting.filter(({ selfHeal }) => selfHeal);
  const unhealed = "and no policy with selfHeal covers that.";
  for (const plan of plans) {
    const fields = plan.fields.filter(({ reverts }) => reverts);
    if (plan.verdict === "create") {
      if (wasLive && !coverAll(healing, plan)) return `Someone deleted the object from the cluster, ${unhealed}`;
    } else if (fields.length > 0 && !coverAll(healing, { ...plan, fields }))
      return `It undoes a change made in the cluster to ${listOf(fields.map(({ path }) => path))}, ${unhealed}`;
  }
  return null;
}

function fightIn(plans: readonly Plan[], fought: readonly string[]): string | null {
  const paths = fought.filter((path) => plans.some((plan) => writesAnyOf(plan, [path])));
  return paths.length > 0 ? `There is a fight over ${listOf(paths)}, so that is paused until the fight ends.` : null;
}

function obstacleToAutomatic(
  matching: readonly Policy[],
  trusting: readonly Policy[],
  plans: readonly Plan[],
): string | null {
  if (plans.some(needsConfirmation)) return "A recreate or delete is never automatic.";
  const strict = matching.find(wantsPeople);
  if (strict) return `The policy ${strict.name} asks for people.`;
  const isCovered = plans.length > 0 && plans.every((plan) => coverAll(trusting, plan));
  return isCovered ? null : "It writes fields, or has impacts, that no automatic policy covers.";
}

export function wantsPeople({ approvals, from, including, notBySubmitter }: Policy): boolean {
  return Boolean(approvals ?? from ?? including ?? notBySubmitter);
}

/** What these approvers, who are all different people, still lack. Each policy must be satisfied by itself. */
function shortfall(policies: readonly Policy[], approvers: readonly Member[]): Pick<Approval, "needs" | "openTo"> {
  const demands: Demand[] = policies.filter(wantsPeople);
  const unmet = (demands.length > 0 ? demands : [{}])
    .map((demand) => progressOf(demand, approvers))
    .filter(({ given, required }) => given < required)
    .sort((a, b) => b.required - b.given - (a.required - a.given));
  const [furthest] = unmet;
  if (!furthest) return { needs: null, openTo: null };

  const wanted = [...new Set(unmet.flatMap((progress) => progress.wanted))];
  return {
    needs: `${furthest.given} of ${furthest.required}${wanted.length > 0 ? `, needs ${listOf(wanted, 10)}` : ""}`,
    openTo: unmet.every(({ openTo }) => openTo) ? [...new Set(unmet.flatMap(({ openTo }) => openTo ?? []))] : null,
  };
}

function progressOf(
  { approvals: required = 1, from, including = [] }: Demand,
  approvers: readonly Member[],
): { given: number; required: number; wanted: string[]; openTo: string[] | undefined } {
  const openTo = from && [...from, ...including];
  const counted = approvers.filter(({ groups }) => openTo?.some((group) => groups.includes(group)) ?? true);
  const missing = including.filter((group) => !counted.some(({ groups }) => groups.includes(group)));
  // The last place is kept for a group that is missing, however many others approve.
  const given = Math.min(counted.length, missing.length > 0 ? required - 1 : required);
  const wanted = missing.map((group) => `someone from ${group}`);
  if (from && required - given > missing.length) {
    const more = required - given - missing.length;
    wanted.push(`${more === 1 ? "someone" : `${more} people`} from ${from.join(" or ")}`);
  }
  return { given, required, wanted, openTo };
}
