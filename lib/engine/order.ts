import { groupKindOf, type ObjectRef } from "../manifest/identity";
import { CRD } from "../sources/definitions";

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

/** Splits writes into tiers, each of which may need the ones before it. */
export function inTiers<Item extends { ref: ObjectRef }>(items: readonly Item[]): Item[][] {
  const kindOf = ({ ref }: Item): string => (LISTED.has(groupKindOf(ref)) ? groupKindOf(ref) : THE_REST);
  return TIERS.map((kinds) => items.filter((item) => kinds.includes(kindOf(item)))).filter((tier) => tier.length > 0);
}
