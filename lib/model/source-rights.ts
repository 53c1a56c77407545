import type { Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import type { Rule } from "../rules/rule";
import { soleText } from "../text/glob";
import { grantsOf, mayEverywhere, mayInAll, maySomewhere } from "./may";
import type { Identity, Role, Source } from "./records";
import { whyForbidden } from "./requirement";
import { hasManifests, isDiscovered, isPushed, SOURCE_TYPES, type SourceType } from "./source-types";

type Holder = Pick<Identity, "grants">;
type Place = Pick<Source, "name" | "cluster" | "confine" | "partial"> & { type?: SourceType };

/** Why the role is not held for everything that the source may hold, or null if it is. */
export function whyNotThroughout(
  caller: Holder,
  role: Role,
  { name, cluster, confine, partial }: Place,
): string | null {
  const namespaces = partial ? null : (confine?.namespaces ?? null);
  if (mayInAll(caller, role, { cluster, source: name, namespaces })) return null;
  return whyForbidden(caller, role, { cluster, source: name, namespace: null });
}

/** A rule silences drift, as a rejection does. At a gate it admits writes, past every policy. */
export function roleToAddRule(admitsWrites: boolean): Role {
  return admitsWrites ? "admin" : "approver";
}

/** The role must be held for all that the rule can match. */
export function whyNotAddRule(caller: Holder, source: Place, { match }: Pick<Rule, "match">): string | null {
  const { name, cluster, type } = source;
  const role = roleToAddRule(type !== undefined && SOURCE_TYPES[type].rulesAdmitWrites);
  const namespace = soleText(match?.namespace);
  if (namespace && maySomewhere(caller, role, { cluster, source: name, namespace })) return null;
  return whyNotThroughout(caller, role, source);
}

/** Editing reaches other people's rules. */
export function whyNotEditRules(caller: Holder, source: Place): string | null {
  return whyNotThroughout(caller, "admin", source);
}

/** A mark holds for every source and cluster. */
export function whyNotMarkWriters(caller: Holder): string | null {
  return mayEverywhere(caller, "admin") ? null : "Marking a writer needs the admin role with no limit.";
}

/** Whoever makes or removes sources chooses their reach, so must have the whole cluster already. */
export function whyNotManageSources(caller: Holder, cluster?: string): string | null {
  const grants = grantsOf(caller, "admin").filter(({ namespaces, sources }) => !namespaces && !sources);
  return maySomewhere({ grants }, "admin", { cluster }) ? null : "This needs the admin role for the whole cluster.";
}

/** Those who may change a chart's inline values may also read them, but for the secret ones. */
export function mayEditValues(caller: Holder): boolean {
  return mayEverywhere(caller, "admin");
}

/** Settings that cannot take a source anywhere new. Any other, even one added later, needs a wider admin. */
const TUNING = ["rules", "adopt", "prune", "mode"];
/** Settings that stay within one cluster. The rest read the server's folders, or use its credentials. */
const REACH = ["cluster", "namespace", "confine", "serviceAccount"];
export const NOT_SETTINGS = [
  "edition",
  "name",
  "keptRules",
  "declaredIn",
  "revisionId",
  "checkedAt",
  "lastError",
  "rolledBackTo",
  "counts",
  "partial",
];

/** Why a limited admin would gain something by these settings. `before` is undefined for a new source. */
export function whyNotChangeSource(
  caller: Holder,
  before: Place | undefined,
  settings: { type: SourceType; cluster?: string },
): string | null {
  if (mayEverywhere(caller, "admin")) return null;
  const cluster = settings.cluster ?? before?.cluster;
  if (cluster === undefined) return "Your admin role is limited, so name the source's `cluster`.";

  // A gate reads nothing on the server, and can hold up anyone's writes to its cluster.
  if (!hasManifests(settings) && !hasManifests({ type: before?.type ?? settings.type }))
    return whyNotManageSources(caller, cluster) ?? whyNotManageSources(caller, before?.cluster);

  // Without `confine`, its `namespace` is what a role for the source reaches.
  const tuning = before?.confine ? [...TUNING, "namespace"] : TUNING;
  const changed = differences(before ?? { type: "push" }, { ...settings, cluster }).filter(
    (key) => !tuning.includes(key),
  );
  const outside = before ? whyNotThroughout(caller, "admin", before) : null;
  if (outside !== null || changed.length === 0) return outside;
  const readsElsewhere =
    changed.some((key) => !REACH.includes(key)) || (!isPushed(settings) && cluster !== before?.cluster);
  return (
    whyNotManageSources(caller, cluster) ??
    whyNotManageSources(caller, before?.cluster) ??
    (readsElsewhere ? "Choosing where a source is read from needs the admin role with no limit." : null)
  );
}

function differences(before: object, after: object): string[] {
  const [old, next] = [
    new Map<string, unknown>(Object.entries(before)),
    new Map<string, unknown>(Object.entries(after)),
  ];
  const text = (value: unknown): string => canonicalJson((value ?? null) as Json);
  return [...new Set([...old.keys(), ...next.keys()])].filter(
    (key) => !NOT_SETTINGS.includes(key) && text(old.get(key)) !== text(next.get(key)),
  );
}

/** Why nobody may change or delete a source through the API. */
export function whyFixed({ name, type, declaredIn }: Pick<Source, "name" | "type" | "declaredIn">): string | null {
  if (isDiscovered({ type }))
    return `The source ${name} follows its deployer. To leave it out, change \`discover\` in driftgate.yaml.`;
  return declaredIn === null
    ? null
    : `The source ${name} is declared in ${declaredIn}. Change it there, and restart Driftgate.`;
}

/** Why nobody may roll a source back. */
export function whyNoRollback({ name, type, mode }: Pick<Source, "name" | "type" | "mode">): string | null {
  if (isDiscovered({ type })) return `The source ${name} follows its deployer, so roll it back with that.`;
  if (!hasManifests({ type })) return `The source ${name} has no revisions.`;
  return mode === "observe" ? `The source ${name} only observes, so it writes nothing.` : null;
}
