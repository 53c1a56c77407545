import { groupKindOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { conventionFor, waveOf } from "../../plan";
import { CRD } from "../../sources/placement";

const RBAC = "rbac.authorization.k8s.io";
const ADMISSION = "admissionregistration.k8s.io";
const THE_REST = "*";

const TIERS = [
  ["Namespace"],
  [CRD],
  ["ServiceAccount", `Role.${RBAC}`, `ClusterRole.${RBAC}`],
  // Only someone who may escalate can bind a role that does not exist yet.
  [`RoleBinding.${RBAC}`, `ClusterRoleBinding.${RBAC}`],
  [
    ...["ConfigMap", "Secret", "ResourceQuota", "LimitRange", "PersistentVolume", "StorageClass.storage.k8s.io"],
    ...["PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "IngressClass.networking.k8s.io"],
  ],
  [THE_REST],
  // These stand in the way of other requests until the pods behind them run.
  [
    "APIService.apiregistration.k8s.io",
    ...["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"].map((kind) => `${kind}.${ADMISSION}`),
    ...["MutatingAdmissionPolicyBinding", "ValidatingAdmissionPolicyBinding"].map((kind) => `${kind}.${ADMISSION}`),
  ],
];
const LISTED = new Set(TIERS.flat());

/**
 * Splits writes into tiers, each of which may need the ones before it: by sync wave, and then by kind. Deletes follow,
 * the other way round.
 */
export function inTiers<Item extends { ref: ObjectRef; deletes: boolean }>(
  items: readonly Item[],
  manifestOf: (item: Item) => KubeObject | null,
): Item[][] {
  const writes = items.filter(({ deletes }) => !deletes);
  const deletes = items.filter((item) => item.deletes);
  const isLast = (item: Item): boolean => conventionFor(["prune-last"], manifestOf(item)) !== null;

  function tiersOf(some: readonly Item[]): Item[][] {
    const tiers = new Map<string, { wave: number; rank: number; members: Item[] }>();
    for (const item of some) {
      const [wave, rank] = [waveOf(manifestOf(item)), rankOf(item.ref)];
      const tier = tiers.get(`${wave} ${rank}`) ?? { wave, rank, members: [] };
      tier.members.push(item);
      tiers.set(`${wave} ${rank}`, tier);
    }
    return [...tiers.values()].sort((a, b) => a.wave - b.wave || a.rank - b.rank).map(({ members }) => members);
  }

  return [
    ...tiersOf(writes),
    ...tiersOf(deletes.filter((item) => !isLast(item))).reverse(),
    ...tiersOf(deletes.filter(isLast)).reverse(),
  ];
}

function rankOf(ref: ObjectRef): number {
  const kind = LISTED.has(groupKindOf(ref)) ? groupKindOf(ref) : THE_REST;
  return TIERS.findIndex((kinds) => kinds.includes(kind));
}
