import type { Grant, Identity, Role, Source } from "./records";

/** The `person` of the admin token, and of pipelines' tokens, which belong to nobody. */
export const ADMIN_PERSON = "admin";

/** A person's tokens and links stop working this long after their last sign-in, until their next. */
export const LAPSE_DAYS = 30;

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
function namespaceLimit(identity: Holder, roles: readonly Role[], place: Omit<Target, "namespace">): string[] | null {
  const grants = roles
    .flatMap((role) => grantsOf(identity, role))
    .filter((grant) => maySomewhere({ grants: [grant] }, "viewer", place));
  return grants.some(({ namespaces }) => !namespaces)
    ? null
    : [...new Set(grants.flatMap(({ namespaces = [] }) => namespaces))];
}

/** Where someone may name objects in a source's manifests. Null is no limit. */
export interface Reach {
  namespaces: string[] | null;
  /** The part of that which they hold by roles that are not limited to sources. */
  apartFromSource: string[] | null;
}

export function reachOf(identity: Holder, roles: readonly Role[], place: Omit<Target, "namespace">): Reach {
  return {
    namespaces: namespaceLimit(identity, roles, place),
    apartFromSource: namespaceLimit(withoutSourceRoles(identity), roles, place),
  };
}

/** Whether the role is held for all that can be named within this reach. */
export function mayAcross(
  identity: Holder,
  role: Role,
  source: Pick<Source, "name" | "cluster" | "confine">,
  reach: Reach,
): boolean {
  const place = { cluster: source.cluster, source: source.name };
  return (
    mayInAll(identity, role, { ...place, namespaces: reach.namespaces }) &&
    (source.confine !== undefined ||
      mayInAll(withoutSourceRoles(identity), role, { ...place, namespaces: reach.apartFromSource }))
  );
}

function withoutSourceRoles({ grants }: Holder): Holder {
  return { grants: grants.filter(({ sources }) => !sources) };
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

/** Such as "approver in cluster prod; namespaces shop, billing". */
export function describeGrant({ role, clusters, namespaces, sources }: Grant): string {
  const limits = Object.entries({ cluster: clusters, namespace: namespaces, source: sources }).flatMap(
    ([noun, names]) => (names ? [`${noun}${names.length > 1 ? "s" : ""} ${names.join(", ")}`] : []),
  );
  return `${role} ${limits.length > 0 ? `in ${limits.join("; ")}` : "everywhere"}`;
}

export function describeGrants(grants: readonly Grant[]): string {
  return [...new Set(grants.map(describeGrant))].join(", and ") || "no rights now";
}
