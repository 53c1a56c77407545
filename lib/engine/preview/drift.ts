import pino from "pino";
import { Semaphore } from "../../async/locks";
import type { Cluster } from "../../cluster/cluster";
import { Finder } from "../../discovery/finder";
import { loadOf, nameFor, settingsOf, tracking, type Group } from "../../discovery/group";
import { Inventory } from "../../discovery/inventory";
import { identityOf } from "../../manifest/identity";
import { provenanceOf } from "../../manifest/provenance";
import { describeUnit } from "../../model/discovered";
import type { DiscoverSettings } from "../../model/records";
import { driftReport, type DriftReport, type DriftSource } from "../../report/drift";
import type { Rule } from "../../rules/rule";
import { countVerdicts } from "../../store/facets";
import { openScratchStore } from "../../store/previews";
import { readTrial, type StartEngine } from "./trial";

export interface DriftRequest extends Pick<DiscoverSettings, "namespaces" | "exclude"> {
  rules: Rule[];
}

const CONCURRENT_SOURCES = 16;

/** Plans all that was deployed to a cluster, as a server that discovers it would, and saves nothing. */
export async function findDrift(start: StartEngine, cluster: Cluster, request: DriftRequest): Promise<DriftReport> {
  const inventory = new Inventory(cluster, request);
  const [store] = await Promise.all([openScratchStore(), inventory.take()]);
  const engine = await start({ store, cluster, log: pino({ enabled: false }) });
  try {
    if (!inventory.hasSeenAnything)
      throw new Error(cluster.problem() ?? "These credentials may list nothing here. Name a namespace with -n.");
    const { groups, unaccounted, gaps } = await new Finder(cluster, inventory).find();
    const names = new Set<string>();
    const sourceOf = new Map<string, string>();
    const slots = new Semaphore(CONCURRENT_SOURCES);

    async function plan(group: Group): Promise<Omit<DriftSource, "counts">> {
      const name = nameFor(group, null, (each) => names.has(each));
      names.add(name);
      for (const ref of group.refs) sourceOf.set(identityOf(ref), name);
      await slots.acquire();
      try {
        const load = await loadOf(cluster, group);
        const settings = settingsOf(group, load, { mode: "observe", rules: request.rules });
        await engine.sources.putDiscovered(name, settings, load);
        const { deployer, evidence, records, warnings } = settings;
        const weak = load.manifests.filter(({ object }) => provenanceOf(object).applied?.evidence === "managed-fields");
        const release = records && { release: records.latest };
        return { name, title: describeUnit(group), deployer, evidence, ...release, warnings, byOwnership: weak.length };
      } finally {
        slots.release();
      }
    }
    const planned = await tracking(cluster, groups, () => Promise.all(groups.map(plan)));
    await engine.stop();

    const sources = [];
    for (const source of planned) sources.push({ ...source, counts: await countVerdicts(store, source.name) });
    const trial = await readTrial(store, "", cluster.name);
    const objects = trial.objects.map((object) => ({ source: sourceOf.get(identityOf(object)) ?? "", ...object }));
    return driftReport({ ...trial, sources, objects, unseen: { kinds: gaps, unaccounted } });
  } finally {
    await engine.stop();
    await store.close();
  }
}
