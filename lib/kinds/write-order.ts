import { groupKindOf, type ObjectRef } from "../manifest/identity";

const RBAC = "rbac.authorization.k8s.io";
const ADMISSION = "admissionregistration.k8s.io";
const THE_REST = "*";

/** By `Kind.group`. An object may need those of the tiers above its own. */
const TIERS = [
  ["Namespace"],
  ["CustomResourceDefinition.apiextensions.k8s.io"],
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

const TIER_OF = new Map(TIERS.flatMap((kinds, tier) => kinds.map((kind) => [kind, tier])));
const USUAL_TIER = TIERS.findIndex((kinds) => kinds.includes(THE_REST));

/** A lower tier is written earlier, and deleted later. */
export function tierOf(ref: ObjectRef): number {
  return TIER_OF.get(groupKindOf(ref)) ?? USUAL_TIER;
}
