import { hash } from "node:crypto";
import { giveWay } from "../../async/give-way";
import { Semaphore } from "../../async/locks";
import type { Cluster } from "../../cluster/cluster";
import { refToCompare } from "../../discovery/applied";
import { Finder, type Findings } from "../../discovery/finder";
import { loadOf, nameFor, refsToCompare, settingsOf, tracking, type Group } from "../../discovery/group";
import { Inventory } from "../../discovery/inventory";
import { identityOf, type ObjectRef } from "../../manifest/identity";
import { provenanceOf } from "../../manifest/provenance";
import { describeUnit } from "../../model/discovered";
import type { DiscoverSettings } from "../../model/records";
import { VERDICTS } from "../../plan/types";
import { driftReport, type DriftObject, type DriftReport, type DriftSource } from "../../report/drift";
import { groupChanges } from "../../report/group-changes";
import { changeOf } from "../../report/group-summary";
import { summarise } from "../../report/summary";
import { isChange } from "../../report/trial";
import { expiryOf, type Rule } from "../../rules/rule";
import { planDeployed, type Deployed } from "./deployed";

export interface DriftRequest extends Pick<DiscoverSettings, "namespaces" | "exclude"> {
  rules: Rule[];
}

const CONCURRENT_SOURCES = 16;
const CONCURRENT_PLANS = 16;

/** Plans all that was deployed to a cluster, as a server that discovers it would, and saves nothing. */
export async function findDrift(cluster: Cluster, request: DriftRequest): Promise<DriftReport> {
  const inventory = new Inventory(cluster, request, "gather");
  await inventory.take();
  if (!inventory.hasSeenAnything)
    throw new Error(cluster.problem() ?? "These credentials may list nothing here. Name a namespace with -n.");
  const rules = request.rules.filter((rule) => expiryOf(rule) > Date.now());
  const traces = inventory.notes().flatMap(({ trace }) => (trace?.home ? [trace] : []));
  const objects = new Map(traces.map(({ ref, object }) => [ref.apiVersion + identityOf(ref), object]));
  const gathered: Deployed["gathered"] = (ref) => objects.get(ref.apiVersion + identityOf(ref));
  const unread = (refs: ObjectRef[]): ObjectRef[] => refs.filter((ref) => !gathered(ref));
  // The API server lists the other objects that bear a deployer's trace while Helm's records are being decoded.
  return tracking(cluster, unread(traces.map(refToCompare)), async () => {
    const findings = await new Finder(cluster, inventory).find();
    const refs = unread(findings.groups.flatMap(refsToCompare));
    return tracking(cluster, refs, () => planAll(cluster, findings, rules, gathered));
  });
}

async function planAll(
  cluster: Cluster,
  findings: Findings,
  rules: Rule[],
  gathered: Deployed["gathered"],
): Promise<DriftReport> {
  const names = new Set<string>();
  const objects: DriftObject[] = [];
  const [loads, plans] = [new Semaphore(CONCURRENT_SOURCES), new Semaphore(CONCURRENT_PLANS)];

  async function planGroup(group: Group, name: string): Promise<DriftSource> {
    const load = await loadOf(cluster, group);
    const source = settingsOf(group, load, { mode: "observe", rules });
    const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as DriftSource["counts"];
    const planning = load.manifests.map(async ({ object: manifest }) => {
      await plans.acquire();
      // So that the API server works on dry runs meanwhile.
      await giveWay();
      const planned = planDeployed(cluster, { manifest, source, release: load.release, gathered });
      const { ref, plan } = await planned.finally(() => plans.release());
      const { verdict } = plan;
      counts[verdict]++;
      if (verdict === "in-sync") return;
      const id = digestOf(`${name} ${identityOf(ref)}`);
      const object = { source: name, id, cluster: cluster.name, ...ref, verdict, summary: summarise(plan), plan };
      objects.push(object);
    });
    await Promise.all(planning);

    const { deployer, evidence, records, warnings } = source;
    const weak = load.manifests.filter(({ object }) => provenanceOf(object).applied?.evidence === "managed-fields");
    const [title, release] = [describeUnit(group), records && { release: records.latest }];
    return { name, title, deployer, evidence, ...release, warnings, counts, byOwnership: weak.length };
  }

  const sources = await Promise.all(
    findings.groups.map(async (group) => {
      const name = nameFor(group, null, (each) => names.has(each));
      names.add(name);
      await loads.acquire();
      return planGroup(group, name).finally(() => loads.release());
    }),
  );
  objects.sort((a, b) => (orderOf(a) < orderOf(b) ? -1 : 1));
  const changes = objects.filter(({ verdict }) => isChange(verdict));
  const grouped = groupChanges(
    changes.map(({ id, apiVersion, kind, namespace, name, plan }) => ({
      id,
      object: { apiVersion, kind, namespace, name },
      change: changeOf(plan, digestOf),
    })),
  );
  const unseen = { kinds: findings.gaps, unaccounted: findings.unaccounted };
  return driftReport({ cluster: cluster.name, ...grouped, sources, objects, unseen });
}

function orderOf({ namespace, kind, name, id }: DriftObject): string {
  return `${namespace ?? ""} ${kind} ${name} ${id}`;
}

/** It needs no key, since it is given only what the report shows. */
function digestOf(text: string): string {
  return hash("sha256", text).slice(0, 24);
}
