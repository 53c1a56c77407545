import type { KubeObject } from "../manifest/identity";
import { entriesAt, get, listAt, textAt, type Json, type JsonObject } from "../manifest/json";

export interface Surroundings {
  /** The object that holds the field. */
  parent: JsonObject;
  /** The same object as the manifest has it. */
  desiredParent: JsonObject;
  /** The whole object that `parent` is part of. */
  root: KubeObject;
}

export type Derive = (surroundings: Surroundings) => Json | undefined;

/**
 * What the server gives a field that is left out, by `group.Type.field`, where the schema does not say.
 * A function stands for a default that depends on what cannot change. A map's keys are filled one by one.
 */
export const DEFAULTS: Readonly<Record<string, Json | Derive>> = {
  ...rows(["core.Container", "core.EphemeralContainer"], {
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
  }),
  ...rows(["core.PodSpec"], {
    dnsPolicy: "ClusterFirst",
    restartPolicy: "Always",
    schedulerName: "default-scheduler",
    securityContext: {},
    terminationGracePeriodSeconds: 30,
    enableServiceLinks: inKind("Pod", () => true),
    priority: inKind("Pod", () => 0),
    preemptionPolicy: inKind("Pod", () => "PreemptLowerPriority"),
  }),
  "core.ResourceRequirements.requests": inKind("Pod", ({ parent }) => parent.limits),
  "core.ContainerPort.hostPort": inKind("Pod", ({ parent, root }) =>
    get(root, "spec", "hostNetwork") ? parent.containerPort : undefined,
  ),
  ...rows(["core.Probe"], { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }),
  ...rows(["core.HTTPGetAction"], { path: "/", scheme: "HTTP" }),
  "core.ObjectFieldSelector.apiVersion": "v1",
  "core.ResourceFieldSelector.divisor": "0",
  ...rows(
    ["Secret", "ConfigMap", "DownwardAPI", "Projected"].map((source) => `core.${source}VolumeSource`),
    { defaultMode: 0o644 },
  ),
  "core.ServiceAccountTokenProjection.expirationSeconds": 3600,
  "core.HostPathVolumeSource.type": "",

  "core.NamespaceSpec.finalizers": ["kubernetes"],
  "core.Secret.type": "Opaque",
  ...rows(["core.ServiceSpec"], { type: "ClusterIP", sessionAffinity: "None", ipFamilyPolicy: ipFamilyPolicy }),
  "core.SessionAffinityConfig.clientIP": {},
  "core.ClientIPConfig.timeoutSeconds": 10800,
  ...rows(["core.EndpointPort", "networking.NetworkPolicyPort"], { protocol: "TCP" }),
  ...rows(["discovery.EndpointPort"], { name: "", protocol: "TCP" }),
  "networking.IngressClassParametersReference.scope": "Cluster",

  ...rows(["core.PersistentVolumeClaim"], { apiVersion: "v1", kind: "PersistentVolumeClaim" }),
  "core.PersistentVolumeClaimStatus.phase": "Pending",
  "core.PersistentVolumeClaimSpec.volumeMode": "Filesystem",
  ...rows(["core.PersistentVolumeSpec"], { volumeMode: "Filesystem", persistentVolumeReclaimPolicy: "Retain" }),
  ...rows(["storage.StorageClass"], { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" }),
  ...rows(["storage.CSIDriverSpec"], {
    attachRequired: true,
    podInfoOnMount: false,
    requiresRepublish: false,
    seLinuxMount: false,
    storageCapacity: false,
    fsGroupPolicy: "ReadWriteOnceWithFSType",
    preventPodSchedulingIfMissing: false,
    volumeLifecycleModes: ["Persistent"],
  }),

  ...rows(["apps.DeploymentSpec", "apps.ReplicaSetSpec", "apps.StatefulSetSpec"], { replicas: 1 }),
  ...rows(["apps.DeploymentSpec", "apps.DaemonSetSpec", "apps.StatefulSetSpec"], { revisionHistoryLimit: 10 }),
  ...rows(["apps.DeploymentStrategy", "apps.DaemonSetUpdateStrategy", "apps.StatefulSetUpdateStrategy"], {
    type: "RollingUpdate",
  }),
  "apps.DeploymentSpec.progressDeadlineSeconds": 600,
  ...rows(["apps.RollingUpdateDeployment"], { maxSurge: "25%", maxUnavailable: "25%" }),
  ...rows(["apps.RollingUpdateDaemonSet"], { maxSurge: 0, maxUnavailable: 1 }),
  ...rows(["apps.RollingUpdateStatefulSetStrategy"], { partition: 0, maxUnavailable: 1 }),
  ...rows(["apps.StatefulSetSpec"], { podManagementPolicy: "OrderedReady", persistentVolumeClaimRetentionPolicy: {} }),
  ...rows(["apps.StatefulSetPersistentVolumeClaimRetentionPolicy"], { whenDeleted: "Retain", whenScaled: "Retain" }),

  ...rows(["batch.JobSpec"], {
    parallelism: inKind("Job", () => 1),
    backoffLimit: inKind("Job", ({ parent }) => (parent.backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1)),
    completionMode: inKind("Job", () => "NonIndexed"),
    manualSelector: inKind("Job", () => false),
    suspend: inKind("Job", () => false),
    podReplacementPolicy: inKind("Job", ({ parent }) => (parent.podFailurePolicy ? "Failed" : "TerminatingOrFailed")),
  }),
  "batch.PodFailurePolicyOnPodConditionsPattern.status": "True",
  ...rows(["batch.CronJobSpec"], {
    concurrencyPolicy: "Allow",
    suspend: false,
    successfulJobsHistoryLimit: 3,
    failedJobsHistoryLimit: 1,
  }),

  ...rows(["autoscaling.HorizontalPodAutoscalerSpec"], {
    minReplicas: 1,
    targetCPUUtilizationPercentage: 80,
    metrics: [{ type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } } }],
  }),
  "autoscaling.HorizontalPodAutoscalerBehavior.scaleUp": {
    selectPolicy: "Max",
    stabilizationWindowSeconds: 0,
    policies: [
      { type: "Pods", value: 4, periodSeconds: 15 },
      { type: "Percent", value: 100, periodSeconds: 15 },
    ],
  },
  "autoscaling.HorizontalPodAutoscalerBehavior.scaleDown": {
    selectPolicy: "Max",
    policies: [{ type: "Percent", value: 100, periodSeconds: 15 }],
  },

  "rbac.RoleRef.apiGroup": "rbac.authorization.k8s.io",
  "scheduling.PriorityClass.preemptionPolicy": "PreemptLowerPriority",

  ...rows(["admissionregistration.MutatingWebhook", "admissionregistration.ValidatingWebhook"], {
    failurePolicy: "Fail",
    timeoutSeconds: 10,
  }),
  ...rows(
    ["MutatingWebhook", "ValidatingWebhook", "MatchResources"].map((type) => `admissionregistration.${type}`),
    { matchPolicy: "Equivalent", namespaceSelector: {}, objectSelector: {} },
  ),
  "admissionregistration.MutatingWebhook.reinvocationPolicy": "Never",
  ...rows(
    ["Validating", "Mutating"].map((type) => `admissionregistration.${type}AdmissionPolicySpec`),
    { failurePolicy: "Fail" },
  ),
  ...rows(["admissionregistration.RuleWithOperations", "admissionregistration.NamedRuleWithOperations"], {
    scope: "*",
  }),
  ...rows(
    ["admissionregistration", "apiextensions", "apiregistration"].map((group) => `${group}.ServiceReference`),
    { port: 443 },
  ),
  "apiextensions.CustomResourceDefinitionSpec.conversion": { strategy: "None" },
  "apiextensions.CustomResourceDefinitionNames.singular": ({ parent }) => textAt(parent, "kind")?.toLowerCase(),
  "apiextensions.CustomResourceDefinitionNames.listKind": ({ parent }) => `${textAt(parent, "kind") ?? ""}List`,

  "flowcontrol.FlowSchemaSpec.matchingPrecedence": 1000,
  ...rows(["flowcontrol.LimitedPriorityLevelConfiguration"], { nominalConcurrencyShares: 30, lendablePercent: 0 }),
  ...rows(["flowcontrol.ExemptPriorityLevelConfiguration"], { nominalConcurrencyShares: 0, lendablePercent: 0 }),
  ...rows(["flowcontrol.QueuingConfiguration"], { queues: 64, handSize: 8, queueLengthLimit: 50 }),
  ...rows(["resource.ExactDeviceRequest", "resource.DeviceSubRequest"], {
    allocationMode: "ExactCount",
    count: ({ parent }) => (parent.allocationMode === "All" ? undefined : 1),
  }),
};

/** The same rows for several types. */
export function rows<Value extends Json | Derive>(
  types: readonly string[],
  fields: Record<string, Value>,
): Record<string, Value> {
  return Object.fromEntries(
    types.flatMap((type) => Object.entries(fields).map(([field, value]) => [`${type}.${field}`, value])),
  );
}

/** For types that are defaulted as an object of their own, but not as part of a template. */
export function inKind(kind: string, derive: Derive): Derive {
  return (surroundings) => (surroundings.root.kind === kind ? derive(surroundings) : undefined);
}

function ipFamilyPolicy({ parent }: Surroundings): Json | undefined {
  if (parent.type === "ExternalName") return undefined;
  const isBareHeadless = listAt(parent, "clusterIPs")[0] === "None" && entriesAt(parent, "selector").length === 0;
  return isBareHeadless ? "RequireDualStack" : "SingleStack";
}
