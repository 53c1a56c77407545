import type { Grant, Identity, Role } from "./contract";

/** Where an object is. A null namespace is a cluster-scoped object's, and also stands for all namespaces at once. */
export interface Target {
  cluster: string;
  namespace: string | null;
  source: string;
}

type Holder = Pick<Identity, "grants">;

/** Everyone views, and an admin does everything. An approver is no submitter, so that the two duties can be kept apart. */
export function includesRole(held: Role, wanted: Role): boolean {
  return held === wanted || held === "admin" || wanted === "viewer";
}

/** The server and the buttons share this rule. */
export function may(identity: Holder, role: Role, target: Target): boolean {
  return maySomewhere(identity, role, target);
}

/** Whether the role is held for any object that fits what is given. */
export function maySomewhere(
  identity: Holder,
  role: Role,
  { cluster, namespace, source }: Partial<Target> = {},
): boolean {
  return grantsOf(identity, role).some(
    (grant) => allows(grant.clusters, cluster) && allows(grant.namespaces, namespace) && allows(grant.sources, source),
  );
}

/** Whether the role is held with no limit. */
export function mayEverywhere(identity: Holder, role: Role): boolean {
  return grantsOf(identity, role).some(({ clusters, namespaces, sources }) => !clusters && !namespaces && !sources);
}

/** The namespaces in which any of the roles is held for a source, or null for all of them. */
export function namespaceLimit(
  identity: Holder,
  roles: readonly Role[],
  place: Omit<Target, "namespace">,
): string[] | null {
  const grants = roles
    .flatMap((role) => grantsOf(identity, role))
    .filter((grant) => maySomewhere({ grants: [grant] }, "viewer", place));
  return grants.some(({ namespaces }) => !namespaces)
    ? null
    : [...new Set(grants.flatMap(({ namespaces = [] }) => namespaces))];
}

/** Whether the role is held in each of these namespaces. Null is all of them. */
export function mayInAll(
  identity: Holder,
  role: Role,
  { cluster, source, namespaces }: Omit<Target, "namespace"> & { namespaces: string[] | null },
): boolean {
  return (namespaces ?? [null]).every((namespace) => may(identity, role, { cluster, source, namespace }));
}

export function grantsOf({ grants }: Holder, role: Role): Grant[] {
  return grants.filter((grant) => includesRole(grant.role, role));
}

function allows(limit: string[] | undefined, name: string | null | undefined): boolean {
  return limit === undefined || name === undefined || (name !== null && limit.includes(name));
}
