import type { Cluster } from "../cluster/cluster";
import { groupKindOf, identityOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { provenanceOf } from "../manifest/provenance";
import { DEPLOYER_NAMES } from "../model/discovered";
import type { DiscoveredSettings, ReleaseState, Unit } from "../model/records";
import type { Plan } from "../plan/types";
import { ruleApplies } from "../rules/rule";
import { stillSpeaksFor } from "./applied";
import { AUTOSCALER, excuseIn, REPLICAS } from "./excuses";
import { isAtWork, recordResource, releasesAmong } from "./releases";
import { recordOf } from "./shelf";
import { traceOf } from "./trace";

interface Differing {
  source: DiscoveredSettings;
  ref: ObjectRef;
  manifest: KubeObject;
  observed: KubeObject | null;
  plan: Plan;
}

/**
 * Why a difference may be the deployer's own work, or null if it is drift or there is none. Call it after `observed`
 * was read. Helm stores a pending record before it writes anything, so a fresh list of its records shows any work that
 * `observed` does. Other evidence is in the object itself. Nothing is remembered, so this holds after a restart too.
 */
export async function whyUnsettled(cluster: Cluster, differing: Differing): Promise<string | null> {
  const { source, manifest, observed, plan } = differing;
  if (plan.verdict === "in-sync" || plan.verdict === "skipped") return null;
  const { evidence, uncertain } = provenanceOf(manifest).applied ?? {};
  const isFromRecord = evidence === "helm-record" || uncertain !== undefined;
  if (!isFromRecord && !(observed && stillSpeaksFor(manifest, traceOf(observed))))
    return observed
      ? `${DEPLOYER_NAMES[source.deployer]} has just applied it. It is compared again in a moment.`
      : "It has just been deleted, and with it all that said what it should be.";
  return (
    (isFromRecord && source.records ? await whyReleaseMoved(cluster, source.unit, source.records) : null) ??
    (await whyScaled(cluster, differing))
  );
}

async function whyReleaseMoved(
  cluster: Cluster,
  { name, namespace }: Unit,
  known: ReleaseState,
): Promise<string | null> {
  const records: KubeObject[] = [];
  const scope = { namespace: namespace ?? null, name: null, labels: `owner=helm,name=${name}` };
  const listed = await cluster.survey.list({ resource: recordResource(known.kind), scope }, (object) => {
    records.push(...[recordOf(object)].filter((record) => record !== null));
  });
  if (listed.kind === "failure") return `Its release's records cannot be read just now. ${listed.message}`;
  const [{ state } = { state: undefined }] = releasesAmong(records);
  if (state?.stamp === known.stamp) return null;
  return state && isAtWork(state)
    ? `Helm is at work: revision ${state.latest.revision} is ${state.latest.status}. It is compared again when that ends.`
    : "Helm has just changed its release. It is compared again in a moment.";
}

/** An autoscaler may act before word of it has come. */
async function whyScaled(cluster: Cluster, { source, ref, observed, plan }: Differing): Promise<string | null> {
  if (!observed || ref.namespace === null || !plan.fields.some(({ path, triggers }) => triggers && path === REPLICAS))
    return null;
  if (source.rules.some((rule) => rule.paths?.includes(REPLICAS) && ruleApplies(rule, observed))) return null;
  const kinds = await cluster.survey.kinds();
  const resources = kinds.kind === "served" ? kinds.resources : [];
  const resource = resources.find((each) => groupKindOf(each) === groupKindOf(AUTOSCALER));
  if (!resource) return null;
  const targets: string[] = [];
  await cluster.survey.list({ resource, scope: { namespace: ref.namespace, name: null }, whole: true }, (object) => {
    const excuse = excuseIn(object);
    if (excuse?.kind === "scaled") targets.push(excuse.target);
  });
  return targets.includes(identityOf(ref))
    ? "An autoscaler has just taken it on. It is compared again in a moment."
    : null;
}
