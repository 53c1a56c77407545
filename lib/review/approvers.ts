import { may } from "../model/may";
import type { Policy } from "../model/records";
import { grantsFor } from "../policy/grants";
import type { Vote } from "../policy/judge";
import type { Place } from "../policy/match";
import { storedAccess } from "../store/declarations";
import { findPerson, removedAt } from "../store/people";
import type { Reader } from "../store/store";
import { isRevoked } from "../store/tokens";

/** The approval, with only the groups that its giver is still in, or else why it no longer counts. */
export type Recheck = (
  vote: Vote,
  place: Place,
  policies: readonly Policy[],
) => Promise<{ vote: Vote } | { reason: string }>;

/** Checks approvals against what their givers hold now. Each person and token is read once, however many they gave. */
export function recheckerOf(reader: Reader): Recheck {
  const tokenIsRevoked = once((id) => isRevoked(reader, id));
  const giverOf = once(async (id) => {
    const [removed, person] = [await removedAt(reader, id), await findPerson(reader, id)];
    if (!person) return { removed };
    const { issuer, roles } = await storedAccess(reader);
    const grants = person.issuer === issuer ? grantsFor(person, roles) : [];
    return { removed, person: { ...person, grants } };
  });

  return async (vote, place, policies) => {
    if (vote.automatic) return { vote };
    const { removed, person } = await giverOf(vote.person);
    // A request that was under way at a removal may store its approval after it.
    if (removed !== undefined && (vote.at <= Date.parse(removed) || (person && person.signedInAt <= removed)))
      return { reason: "An admin ended their access." };
    if (vote.token !== undefined && (await tokenIsRevoked(vote.token)))
      return { reason: "The token that it was given with was revoked." };
    // The admin token and pipelines' tokens hold their roles by no binding.
    if (!person) return { vote };

    const role = vote.waives.length > 0 ? "admin" : "approver";
    if (!may(person, role, place)) return { reason: `They no longer hold the ${role} role for this object.` };
    const groups = vote.groups.filter((group) => person.groups.includes(group));
    const left = policies.find((policy) => asksFor(policy, vote.groups) && !asksFor(policy, groups));
    if (left && !vote.waives.includes(left.name))
      return { reason: `They are no longer in a group that the policy ${left.name} asks for.` };
    return { vote: { ...vote, groups } };
  };
}

function asksFor({ from = [], including = [] }: Policy, groups: readonly string[]): boolean {
  return [...from, ...including].some((group) => groups.includes(group));
}

function once<Result>(read: (key: string) => Promise<Result>): (key: string) => Promise<Result> {
  const known = new Map<string, Promise<Result>>();
  return (key) => {
    const result = known.get(key) ?? read(key);
    known.set(key, result);
    return result;
  };
}
