import { whyUnserved } from "../../cluster/catalog";
import type { Cluster } from "../../cluster/cluster";
import type { Read, Resolution } from "../../cluster/resource";
import { readTracked } from "../../discovery/applied";
import { whyUnsettled } from "../../discovery/settled";
import { hasTtl, SELF_DELETING } from "../../kinds/workloads";
import { groupKindOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { scrub } from "../../manifest/secret";
import type { DiscoveredSettings } from "../../model/records";
import { barePlan, helmAsDeployer, planApplied, shapeOfKind, whySkipped, withMarks } from "../../plan";
import type { Plan, Planned } from "../../plan/types";
import { placedAt, placeOf } from "../../sources/placement";
import { askCluster } from "../queue/ask-cluster";
import { describeDeletion, isBeingDeleted } from "../queue/situation";

/** A manifest that was found in the cluster, and what it is a part of. */
export interface Deployed {
  manifest: KubeObject;
  source: DiscoveredSettings;
  release: { name: string; namespace: string } | undefined;
  /** The object, if the inventory gathered it. It may be older than the record that has the manifest. */
  gathered: (ref: ObjectRef) => KubeObject | undefined;
}

const TRIES = 5;

/**
 * Plans one deployed object once, as an engine would for a discovered source. Its manifest is all the history that it
 * has, and nothing is kept, so this needs no store. Whatever goes wrong makes this one object `unknown`.
 */
export async function planDeployed(cluster: Cluster, deployed: Deployed): Promise<{ ref: ObjectRef; plan: Plan }> {
  const { manifest, source } = deployed;
  const resolution = await cluster.resolve(manifest);
  const ref = placeOf(manifest, source.namespace, resolution.kind !== "served" || resolution.namespaced);
  return { ref, plan: await planAt(cluster, deployed, ref, resolution) };
}

async function planAt(cluster: Cluster, deployed: Deployed, ref: ObjectRef, resolution: Resolution): Promise<Plan> {
  const { manifest, source, release, gathered } = deployed;
  const previous = placedAt(manifest, ref);
  let observed: KubeObject | null = null;
  const bare = (verdict: "unknown" | "skipped", message: string, desired: KubeObject | null = previous): Plan => {
    const severity = verdict === "unknown" ? "error" : "warning";
    return barePlan(verdict, { desired, observed, manifests: [manifest], problems: [{ severity, message }] });
  };

  const skipped = whySkipped(previous, null);
  if (skipped !== null) return bare("skipped", skipped);
  if (resolution.kind === "failed") return bare("unknown", resolution.message);
  if (resolution.kind === "unserved") return bare("unknown", whyUnserved(ref, resolution.alternatives));
  const [{ openApi }, { rules, adopt }] = [resolution, source];
  try {
    for (let tries = 0; tries < TRIES; tries++) {
      const object = tries === 0 ? gathered(ref) : undefined;
      const read: Read = object
        ? { kind: "found", object }
        : await (tries === 0 ? readTracked(cluster, ref) : cluster.read(ref));
      observed = read.kind === "found" ? read.object : null;
      if (read.kind === "failed") return bare("unknown", read.message);
      if (observed && isBeingDeleted(observed)) return bare("unknown", describeDeletion(observed));
      const whyExpired = !observed && hasTtl(manifest) && SELF_DELETING[groupKindOf(ref)]?.whyMissing;
      if (whyExpired) return bare("skipped", whyExpired);

      const desired = !observed && release ? withMarks(previous, helmAsDeployer(release)) : previous;
      const shape = shapeOfKind(openApi, ref);
      const asking = planApplied({ desired, previous, observed, shape, rules, adopt, detail: "brief" });
      const situation = { kind: "comparable", observed, openApi, awaits: null, observing: true } as const;
      const planned = (await askCluster(cluster, asking, situation))?.planned;
      if (!planned || (object && mayBeOutdated(planned))) continue;
      const { plan } = planned;
      const unsettled = await whyUnsettled(cluster, { source, ref, manifest, observed, plan });
      return unsettled === null ? plan : bare("unknown", unsettled);
    }
    return bare("unknown", "The object changes too often for a dry run to be had.");
  } catch (error) {
    const message = scrub(`Planning failed: ${String(error)}`, [previous, observed]);
    // Neither object is shown, since showing one may be what failed.
    observed = null;
    return bare("unknown", message, null);
  }
}

/** A patch's dry run is guarded, so one that passes proves the object current. Any other difference needs a read. */
function mayBeOutdated({ plan: { verdict }, proposal, doubt }: Planned): boolean {
  return verdict !== "in-sync" && !(proposal?.write.verb === "update" && doubt === null);
}
