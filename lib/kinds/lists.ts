/** Lists, as `group.Type.field`, whose order means nothing. */
export const UNORDERED_LISTS: ReadonlySet<string> = new Set([
  "core.ServiceSpec.ports",
  "core.Container.ports",
  "core.PodSpec.volumes",
  "core.ServiceAccount.imagePullSecrets",
  "core.NodeSpec.taints",
  "meta.ObjectMeta.ownerReferences",
  "autoscaling.HorizontalPodAutoscalerSpec.metrics",
]);

/** Atomic lists that controllers append to, with the fields that identify an item. */
export const SHARED_LISTS: Readonly<Record<string, readonly string[]>> = {
  "core.ServiceAccount.imagePullSecrets": ["name"],
  "core.NodeSpec.taints": ["key", "effect"],
};
