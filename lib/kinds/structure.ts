import { table } from "./table";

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

export type Union =
  /** Setting one member removes the others. `shared` fields are no members. */
  | { shared: readonly string[] }
  /** A member is allowed only while the field `by` has its value. */
  | { by: string; members: Readonly<Record<string, string>> };

const ROLLING: Union = { by: "type", members: { RollingUpdate: "rollingUpdate" } };
const LOCAL_PROFILE: Union = { by: "type", members: { Localhost: "localhostProfile" } };

/** Types whose fields exclude each other, by `group.Type`. */
export const UNIONS = table<Union>({
  "core.Volume": { shared: ["name"] },
  "core.EnvVar": { shared: ["name"] },
  "core.EnvVarSource": { shared: [] },
  "core.LifecycleHandler": { shared: [] },
  "core.Probe": {
    shared: [
      ...["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "terminationGracePeriodSeconds"],
      ...["successThreshold", "failureThreshold"],
    ],
  },
  "core.PodResourceClaim": { shared: ["name"] },
  "core.SeccompProfile": LOCAL_PROFILE,
  "core.AppArmorProfile": LOCAL_PROFILE,
  "apps.DeploymentStrategy": ROLLING,
  "apps.StatefulSetUpdateStrategy": ROLLING,
  "networking.IngressBackend": { shared: [] },
  "policy.PodDisruptionBudgetSpec": { shared: ["selector", "unhealthyPodEvictionPolicy"] },
  "admissionregistration.WebhookClientConfig": { shared: ["caBundle"] },
  "apiextensions.WebhookClientConfig": { shared: ["caBundle"] },
  "apiextensions.CustomResourceConversion": { by: "strategy", members: { Webhook: "webhook" } },
  "flowcontrol.LimitResponse": { by: "type", members: { Queue: "queuing" } },
});
