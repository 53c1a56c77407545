import { newObject, saveObjects } from "../../lib/store/desired";
import { saveDrifts } from "../../lib/store/drifts";
import { firstIdAt } from "../../lib/store/ids";
import { freezePlan } from "../../lib/store/plans";
import { saveSource } from "../../lib/store/sources";
import { noting } from "../../lib/manifest/provenance";
import { worstImpact } from "../../lib/report/group-changes";

const HOUR = 3_600_000;
const DEPLOYERS = ["helm", "flux", "helm", "argocd", "kubectl", undefined];
const EVIDENCE = { helm: "helm-record", flux: "managed-fields", argocd: "last-applied", kubectl: "last-applied" };
const TEAMS = ["shop", "payments", "search", "identity", "monitoring", "billing", "media"];
const KINDS = ["Deployment", "Service", "ConfigMap", "Role", "StatefulSet"];
const WRITERS = ["kubectl-edit", "kubectl-patch", "kubectl-edit", "k9s", null, "kubectl-set", "<b>script</b>"];
const EDITS = [
  ["spec.template.spec.containers[name=app].image", "restart"],
  ["spec.selector.app", "service-selector"],
  ["data.level", null],
  ["rules", "access-lost"],
  ["spec.volumeClaimTemplates[0].spec.storageClassName", "data-loss"],
];
const PLAN = { verdict: "update", verified: true, fields: [], impacts: [], problems: [], patch: [] };

/**
 * Stores what an engine would have found in a fleet, with no cluster. Two sources share each namespace, every
 * `driftEvery`th object has drifted, and the one after it had drift that has ended.
 */
export async function fillStore(store, { sources, objectsEach, driftEvery, now = Date.now() }) {
  for (let at = 0; at < sources; at++) {
    const pair = Math.floor(at / 2);
    const namespace = `${TEAMS[pair % TEAMS.length]}-${Math.floor(pair / TEAMS.length)}`;
    const deployer = DEPLOYERS[at % DEPLOYERS.length];
    const unit = { kind: deployer === "kubectl" ? "manager" : "release", name: `app-${at}`, namespace };
    const source = {
      ...{ name: `${deployer ?? "own"}.${namespace}.app-${at}`, cluster: "filled", namespace, mode: "apply" },
      ...{ rules: [], keptRules: [], adopt: [], declaredIn: null, revisionId: null, checkedAt: null },
      ...(deployer
        ? { type: "discovered", deployer, evidence: EVIDENCE[deployer], unit, warnings: [] }
        : { type: "push" }),
      lastError: at === 5 ? "The repository did not answer." : null,
    };
    const numbers = Array.from({ length: objectsEach }, (_, index) => at * objectsEach + index);
    await store.transaction((transaction) => fillSource(transaction, source, numbers, { driftEvery, now }));
  }
}

async function fillSource(transaction, source, numbers, { driftEvery, now }) {
  const { db, vault } = transaction;
  const verdictOf = (n) =>
    n % driftEvery === 0 ? "update" : n % (7 * driftEvery) === 2 ? "unknown" : n % 97 === 50 ? "skipped" : "in-sync";
  const saved = numbers.map((n) => {
    const ref = { apiVersion: "v1", kind: KINDS[n % KINDS.length], namespace: source.namespace, name: `web-${n}` };
    const manifest = noting(
      { ...ref, metadata: {} },
      source.evidence ? { applied: { evidence: source.evidence } } : {},
    );
    const row = newObject(vault, source, { id: `o${n}`, ref, claim: "c", manifest, hash: "h" });
    return { ...row, verdict: verdictOf(n), summary: "Filled in" };
  });
  await saveSource(transaction, source);
  const revision = { id: `r${numbers[0]}`, source: source.name, cluster: source.cluster, content_hash: "h" };
  const made = { origin: '{"type":"push"}', created_by: "filler", created_at: new Date(now).toISOString() };
  await db
    .insertInto("revisions")
    .values({ ...revision, ...made })
    .execute();
  await saveObjects(transaction, source.name, revision.id, { saved, droppedIds: [] });

  const drifts = numbers.flatMap((n, index) => {
    if (n % driftEvery > 1) return [];
    const began = Math.floor(now - ((n * 7919) % 900) * HOUR * 0.9 - 1000);
    const ended = n % driftEvery === 1 ? Math.min(now, began + (n % 200) * HOUR) : null;
    const edits = [EDITS[n % EDITS.length], ...(n % 3 === 0 ? [["metadata.labels.tier", null]] : [])];
    const { id: object_id, cluster, api_group, api_version, kind, namespace, name } = saved[index];
    return edits.map(([path, impact], field) => ({
      ...{ id: `${firstIdAt(began)}${n}x${field}`, object_id, source: source.name, cluster, path, impact },
      ...{ api_group, api_version, kind, namespace, name, manifest_hash: "h", live_hash: "h", began_unseen: 0 },
      ...{ manager: WRITERS[n % WRITERS.length], gravity: worstImpact([{ kind: impact }])?.gravity ?? 0 },
      ...{ first_seen_at: new Date(began).toISOString(), ended_at: ended && new Date(ended).toISOString() },
      ...{ ending: ended && "undone", ended_by: null },
    }));
  });
  await saveDrifts(transaction, drifts);
  const plan = { ...PLAN, desired: null, observed: null, predicted: null };
  for (const { id } of saved.filter(({ verdict }) => verdict === "update"))
    await freezePlan(transaction, id, { plan, digest: { digest: id, parts: {} }, basis: "", message: null });
}
