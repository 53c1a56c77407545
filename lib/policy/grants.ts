import { includesRole } from "../model/may";
import type { Grant, Role } from "../model/records";

/** A role, and whom driftgate.yaml gives it to. */
export type Binding = Grant & Record<"users" | "subjects" | "groups", string[]>;

interface Claims {
  subject: string;
  /** Null unless the provider has verified it. */
  email: string | null;
  groups: string[];
}

const LIMITS = ["clusters", "namespaces", "sources"] as const;

export function grantsFor({ subject, email, groups }: Claims, bindings: readonly Binding[]): Grant[] {
  return bindings
    .filter(
      (binding) =>
        binding.subjects.includes(subject) ||
        binding.groups.some((group) => groups.includes(group)) ||
        (email !== null && binding.users.some((user) => foldCase(user) === foldCase(email))),
    )
    .map(({ role, clusters, namespaces, sources }) => ({ role, clusters, namespaces, sources }));
}

/** ASCII only: `toLowerCase` would turn the Kelvin sign into a k, and so one address into another. */
function foldCase(email: string): string {
  return email.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** What both allow. A token or a link holds this, of what it was given and what its maker holds now. */
export function commonGrants(given: readonly Grant[], held: readonly Grant[]): Grant[] {
  return given.flatMap((one) =>
    held.flatMap((other) => {
      const grant: Grant = { role: lesserRole(one.role, other.role) };
      for (const limit of LIMITS) {
        const [mine, theirs] = [one[limit], other[limit]];
        grant[limit] = mine && theirs ? mine.filter((name) => theirs.includes(name)) : (mine ?? theirs);
      }
      return LIMITS.some((limit) => grant[limit]?.length === 0) ? [] : [grant];
    }),
  );
}

function lesserRole(one: Role, other: Role): Role {
  if (includesRole(one, other)) return other;
  return includesRole(other, one) ? one : "viewer";
}
