import pino from "pino";
import { Semaphore } from "../../async/locks";
import type { Cluster } from "../../cluster/cluster";
import { refToCompare } from "../../discovery/applied";
import { Finder, type Findings } from "../../discovery/finder";
import { loadOf, nameFor, refsToCompare, settingsOf, tracking, type Group } from "../../discovery/group";
import { Inventory } from "../../discovery/inventory";
import { identityOf, type KubeObject } from "../../manifest/identity";
import { provenanceOf } from "../../manifest/provenance";
import { describeUnit } from "../../model/discovered";
import type { DiscoveredSettings, DiscoverSettings } from "../../model/records";
import { planApplied, shapeOfKind } from "../../plan";
import { driftReport, type DriftReport, type DriftSource } from "../../report/drift";
import { expiryOf, type Rule } from "../../rules/rule";
import { placedAt, placeOf } from "../../sources/placement";
import { countVerdicts } from "../../store/facets";
import { openScratchStore } from "../../store/previews";
import { isBeingDeleted } from "../queue/situation";
import { readTrial, type StartEngine } from "./trial";

export interface DriftRequest extends Pick<DiscoverSettings, "namespaces" | "exclude"> {
  rules: Rule[];
}

const CONCURRENT_SOURCES = 16;

/** Plans all that was deployed to a cluster, as a server that discovers it would, and saves nothing. */
export async function findDrift(start: StartEngine, cluster: Cluster, request: DriftRequest): Promise<DriftReport> {
  const inventory = new Inventory(cluster, request);
  await inventory.take();
  if (!inventory.hasSeenAnything)
    throw new Error(cluster.problem() ?? "These credentials may list nothing here. Name a namespace with -n.");
  const rules = request.rules.filter((rule) => expiryOf(rule) > Date.now());
  // The API server lists the objects that bear a deployer's trace while Helm's records are being decoded.
  const traced = inventory.notes().flatMap(({ trace }) => (trace?.home ? [refToCompare(trace)] : []));
  return tracking(cluster, traced, async () => {
    const findings = await new Finder(cluster, inventory).find();
    return tracking(cluster, findings.groups.flatMap(refsToCompare), () => planAll(start, cluster, findings, rules));
  });
}

async function planAll(start: StartEngine, cluster: Cluster, findings: Findings, rules: Rule[]): Promise<DriftReport> {
  const store = await openScratchStore();
  const engine = await start({ store, cluster, log: pino({ enabled: false }) });
  const names = new Set<string>();
  const sourceOf = new Map<string, string>();
  const slots = new Semaphore(CONCURRENT_SOURCES);

  async function plan(group: Group, name: string): Promise<DriftSource> {
    const load = await loadOf(cluster, group);
    const settings = settingsOf(group, load, { mode: "observe", rules });
    const manifests = [];
    for (const each of load.manifests) if (!(await isInSync(cluster, each.object, settings))) manifests.push(each);
    if (manifests.length > 0) await engine.sources.putDiscovered(name, settings, { ...load, manifests });

    const counts = await countVerdicts(store, name);
    counts["in-sync"] += load.manifests.length - manifests.length;
    const { deployer, evidence, records, warnings } = settings;
    const weak = load.manifests.filter(({ object }) => provenanceOf(object).applied?.evidence === "managed-fields");
    const release = records && { release: records.latest };
    return {
      name,
      title: describeUnit(group),
      deployer,
      evidence,
      ...release,
      warnings,
      counts,
      byOwnership: weak.length,
    };
  }

  try {
    const sources = await Promise.all(
      findings.groups.map(async (group) => {
        const name = nameFor(group, null, (each) => names.has(each));
        names.add(name);
        for (const ref of group.refs) sourceOf.set(identityOf(ref), name);
        await slots.acquire();
        return plan(group, name).finally(() => slots.release());
      }),
    );
    await engine.stop();
    const trial = await readTrial(store, "", cluster.name);
    const objects = trial.objects.map((object) => ({ source: sourceOf.get(identityOf(object)) ?? "", ...object }));
    const unseen = { kinds: findings.gaps, unaccounted: findings.unaccounted };
    return driftReport({ ...trial, sources, objects, unseen });
  } finally {
    await engine.stop();
    await store.close();
  }
}

/** Whether the planner finds so with no question to the API server. Nearly all are, and they need no engine or store. */
async function isInSync(cluster: Cluster, manifest: KubeObject, source: DiscoveredSettings): Promise<boolean> {
  const resolution = await cluster.resolve(manifest);
  if (resolution.kind !== "served") return false;
  const ref = placeOf(manifest, source.namespace, resolution.namespaced);
  const tracked = cluster.track(ref, () => undefined);
  const read = await tracked.current();
  tracked.stop();
  if (read.kind !== "found" || isBeingDeleted(read.object)) return false;
  const [desired, shape, { rules, adopt }] = [placedAt(manifest, ref), shapeOfKind(resolution.openApi, ref), source];
  const step = planApplied({
    desired,
    previous: desired,
    observed: read.object,
    shape,
    rules,
    adopt,
    detail: "brief",
  }).next();
  return step.done === true && step.value.plan.verdict === "in-sync";
}
