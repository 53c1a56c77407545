import { hash } from "node:crypto";
import type { Cluster } from "../cluster/cluster";
import { EVIDENCE } from "../manifest/evidence";
import { identityOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { provenanceOf } from "../manifest/provenance";
import { DEPLOYER_NAMES } from "../model/discovered";
import type { DiscoveredOrigin, DiscoveredSettings, ReleaseState, Unit } from "../model/records";
import type { Rule } from "../rules/rule";
import type { Load } from "../sources/loader";
import { appliedManifestOf, refToCompare } from "./applied";
import type { ReadRelease } from "./releases";
import type { Home, Trace } from "./trace";

/** What one deployer treats as one thing: a release, an application, or its objects in a namespace. */
export interface Group extends Home {
  key: string;
  refs: ObjectRef[];
  /** Those of the objects whose manifests are read from the objects themselves. */
  traces: Trace[];
  /** For a release whose records could be read. */
  readRelease?: () => Promise<ReadRelease>;
  /** Why they could not. */
  unread?: Exclude<ReadRelease["kind"], "read">;
  records?: ReleaseState;
  /** The one that a release installs into. */
  namespace?: string;
  /** What its deployer, or an autoscaler, says may differ. */
  rules: Rule[];
  warnings: string[];
  /** Changes whenever its settings or its manifests do. */
  signature: string;
}

const LONGEST_NAME = 63;

export function keyOfUnit({ kind, name, namespace }: Unit): string {
  return JSON.stringify([kind, name, namespace]);
}

/** Such as `helm.shop.web`. A hash tells it from others if it had to be changed to fit, or `isTaken`. */
export function nameFor({ deployer, unit }: Home, cluster: string | null, isTaken: (name: string) => boolean): string {
  const parts = unit.kind === "manager" ? [unit.name, unit.namespace] : [deployer, unit.namespace, unit.name];
  const plain = [...parts, cluster].filter(Boolean).join(".");
  const fitted = plain
    .toLowerCase()
    .replace(/[^a-z0-9.]+/g, "-")
    .replace(/^[.-]+|[.-]+$/g, "");
  if (fitted === plain && plain.length <= LONGEST_NAME && !isTaken(plain)) return plain;
  const suffix = hash("sha256", keyOfUnit(unit) + (cluster ?? "")).slice(0, 6);
  return `${fitted.slice(0, LONGEST_NAME - suffix.length - 1) || "source"}-${suffix}`;
}

/** Its objects, under the versions in which they will be compared. */
export function refsToCompare(group: Group): ObjectRef[] {
  return group.readRelease ? group.refs : group.traces.map(refToCompare);
}

/** Has the cluster list all these objects, with one list for each kind, and keep them during `work`. */
export async function tracking<Result>(
  cluster: Cluster,
  refs: readonly ObjectRef[],
  work: () => Promise<Result>,
): Promise<Result> {
  const trackings = refs.map((ref) => cluster.track(ref, () => undefined));
  try {
    return await work();
  } finally {
    for (const each of trackings) each.stop();
  }
}

/** A group's desired objects. `held` gives the manifest that was last read for one. Throws if the cluster fails it. */
export async function loadOf(
  cluster: Cluster,
  group: Group,
  held: (identity: string) => KubeObject | undefined = () => undefined,
): Promise<Load> {
  const { deployer, unit, refs, traces, records } = group;
  const read = await group.readRelease?.();
  if (read && read.kind !== "read") throw new Error(read.message);
  const objects = read
    ? refs.map((ref) => read.objects.get(identityOf(ref))?.manifest)
    : await Promise.all(traces.map((trace) => appliedManifestOf(cluster, trace, held(identityOf(trace.ref)))));
  const namespace = read?.namespace ?? unit.namespace;
  return {
    ...emptyLoadOf(group, "apply"),
    manifests: objects.flatMap((object, index) =>
      object ? [{ object, origin: { document: index + 1, line: 1 } }] : [],
    ),
    ...(read && { origin: { type: "discovered", deployer, ...read.origin }, edition: records?.stamp }),
    ...(unit.kind === "release" && namespace !== undefined && { release: { name: unit.name, namespace } }),
  };
}

export function emptyLoadOf({ deployer, unit }: Home, action: DiscoveredOrigin["action"]): Load {
  const by = deployer === "other" ? unit.name : DEPLOYER_NAMES[deployer];
  return { manifests: [], by, origin: { type: "discovered", deployer, action }, inputsHash: null };
}

/** `rules` come before the group's own. */
export function settingsOf(
  group: Group,
  load: Load | undefined,
  { mode, rules }: Pick<DiscoveredSettings, "mode" | "rules">,
): DiscoveredSettings {
  const { deployer, unit, records, warnings, namespace = unit.namespace } = group;
  const applied = load?.manifests.flatMap(({ object }) => provenanceOf(object).applied ?? []) ?? [];
  const used = new Set(applied.map(({ evidence }) => evidence));
  const evidence = EVIDENCE.findLast((each) => used.has(each)) ?? (group.unread ? "managed-fields" : "helm-record");
  // Whoever writes the annotation is a deployer, whatever its name.
  const adopt = deployer === "other" ? [unit.name] : [];
  return {
    type: "discovered",
    ...{ deployer, evidence, unit, records, warnings, namespace },
    ...{ mode, adopt, prune: false, rules: [...rules, ...group.rules] },
  };
}
