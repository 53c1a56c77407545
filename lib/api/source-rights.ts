import { soleText } from "../plan/glob";
import type { Rule } from "../plan/rule";
import type { Identity, Role, Source } from "./contract";
import { grantsOf, mayInAll, maySomewhere } from "./may";
import { whyForbidden } from "./requirement";

type Holder = Pick<Identity, "grants">;
type Place = Pick<Source, "name" | "cluster" | "confine">;

/** Why the role is not held for everything that the source may hold, or null if it is. */
export function whyNotThroughout(caller: Holder, role: Role, { name, cluster, confine }: Place): string | null {
  if (mayInAll(caller, role, { cluster, source: name, namespaces: confine?.namespaces ?? null })) return null;
  return whyForbidden(caller, role, { cluster, source: name, namespace: null });
}

/** A rule silences drift, as a rejection does, so it takes an approver of all that it can match. */
export function whyNotAddRule(caller: Holder, source: Place, { match }: Pick<Rule, "match">): string | null {
  const { name, cluster } = source;
  const namespace = soleText(match?.namespace);
  if (namespace && maySomewhere(caller, "approver", { cluster, source: name, namespace })) return null;
  return whyNotThroughout(caller, "approver", source);
}

/** Editing reaches other people's rules. */
export function whyNotEditRules(caller: Holder, source: Place): string | null {
  return whyNotThroughout(caller, "admin", source);
}

/** Whoever makes or removes sources chooses their reach, so must have the whole cluster already. */
export function whyNotManageSources(caller: Holder, cluster?: string): string | null {
  const grants = grantsOf(caller, "admin").filter(({ namespaces, sources }) => !namespaces && !sources);
  return maySomewhere({ grants }, "admin", { cluster }) ? null : "This needs the admin role for the whole cluster.";
}

/** Why nobody may change or delete a source through the API. */
export function whyFixed({ name, declaredIn }: Pick<Source, "name" | "declaredIn">): string | null {
  return declaredIn === null
    ? null
    : `The source ${name} is declared in ${declaredIn}. Change it there, and restart Driftgate.`;
}
