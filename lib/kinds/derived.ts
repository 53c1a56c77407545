import { entriesAt, get, listAt, objectOf, textAt, type Json, type JsonObject } from "../manifest/json";
import { inKind, rows, type Derive, type Surroundings } from "./defaults";

/**
 * Defaults that follow from other fields, by `group.Type.field`. The server derives them only while they are unset,
 * so a stale one has to be taken out of a patch.
 */
export const DERIVED: Readonly<Record<string, Derive>> = {
  ...rows<Derive>(["core.Container", "core.EphemeralContainer"], {
    imagePullPolicy: ({ parent }) => pullPolicyFor(textAt(parent, "image")),
  }),
  "core.ImageVolumeSource.pullPolicy": ({ parent }) => pullPolicyFor(textAt(parent, "reference")),
  "core.Volume.emptyDir": ({ parent }) =>
    Object.keys(parent).every((key) => key === "name" || key === "emptyDir") ? {} : undefined,

  // Each is the other's alias. One of them has to follow the manifest, or a dropped pair would excuse itself.
  "core.PodSpec.serviceAccount": ({ parent, root }) =>
    textAt(parent, "serviceAccountName") || (root.kind === "Pod" ? "default" : undefined),
  "core.PodSpec.serviceAccountName": ({ desiredParent, root }) =>
    textAt(desiredParent, "serviceAccount") || (root.kind === "Pod" ? "default" : undefined),

  "apps.DeploymentStrategy.rollingUpdate": whileRolling({ maxSurge: "25%", maxUnavailable: "25%" }),
  "apps.DaemonSetUpdateStrategy.rollingUpdate": whileRolling({ maxSurge: 0, maxUnavailable: 1 }),
  "apps.StatefulSetUpdateStrategy.rollingUpdate": whileRolling({ partition: 0 }),

  "core.ServicePort.targetPort": ({ parent }) => parent.port,
  "core.ServiceSpec.internalTrafficPolicy": ({ parent }) => (parent.type === "ExternalName" ? undefined : "Cluster"),
  "core.ServiceSpec.externalTrafficPolicy": ({ parent }) => (isExternal(parent) ? "Cluster" : undefined),
  "core.ServiceSpec.allocateLoadBalancerNodePorts": ({ parent }) => (parent.type === "LoadBalancer" ? true : undefined),
  "core.ServiceSpec.sessionAffinityConfig": ({ parent }) =>
    parent.sessionAffinity === "ClientIP" ? { clientIP: { timeoutSeconds: 10800 } } : undefined,

  "core.NodeSpec.podCIDRs": ({ parent }) => (parent.podCIDR ? [parent.podCIDR] : undefined),
  // The server copies whichever of the two the manifest has into the other.
  "core.PersistentVolumeClaimSpec.dataSourceRef": claimSource("dataSource"),
  "core.PersistentVolumeClaimSpec.dataSource": claimSource("dataSourceRef"),

  "networking.NetworkPolicySpec.policyTypes": ({ parent }) =>
    listAt(parent, "egress").length > 0 ? ["Ingress", "Egress"] : ["Ingress"],

  "meta.ObjectMeta.labels": implicitLabels,
  "core.ReplicationControllerSpec.selector": ({ parent }) => get(parent, "template", "metadata", "labels"),
  "batch.JobSpec.completions": inKind("Job", ({ parent }) =>
    parent.parallelism === undefined || parent.completions === 1 ? 1 : undefined,
  ),
  "rbac.Subject.apiGroup": ({ parent }) => (parent.kind === "ServiceAccount" ? undefined : "rbac.authorization.k8s.io"),

  "core.LimitRangeItem.default": containerLimits("max"),
  "core.LimitRangeItem.defaultRequest": containerLimits("min", "max", "default"),
};

/** Kinds whose derived defaults are fixed once they are created, by `Kind.group`. */
export const DERIVED_ONCE: ReadonlySet<string> = new Set(["Pod", "Job.batch"]);

/** Old names of other fields. One that a manifest set is the original, and no default of its twin. */
export const ALIASES: ReadonlySet<string> = new Set(["core.PodSpec.serviceAccount"]);

/** A Job or ReplicationController with no labels gets its template's, so having all of those is the sign of it. */
function implicitLabels({ parent, root }: Surroundings): Json | undefined {
  if (parent !== root.metadata) return undefined;
  if (root.kind === "Namespace") return { "kubernetes.io/metadata.name": root.metadata.name };
  const labels = entriesAt(root, "spec", "template", "metadata", "labels");
  const inherits =
    entriesAt(parent, "labels").length === 0 || labels.every(([key]) => get(parent, "labels", key) !== undefined);
  return inherits && ["Job", "ReplicationController"].includes(root.kind) ? objectOf(labels) : undefined;
}

function pullPolicyFor(image = ""): string {
  const [reference = "", digest] = image.split("@");
  const tag = /:([^:/]+)$/.exec(reference)?.[1] ?? (digest === undefined && image !== "" ? "latest" : "");
  return tag === "latest" ? "Always" : "IfNotPresent";
}

function whileRolling(settings: JsonObject): Derive {
  return ({ parent }) => ((textAt(parent, "type") || "RollingUpdate") === "RollingUpdate" ? settings : undefined);
}

function isExternal(spec: JsonObject): boolean {
  return spec.type === "NodePort" || spec.type === "LoadBalancer" || listAt(spec, "externalIPs").length > 0;
}

function claimSource(twin: string): Derive {
  return ({ desiredParent, root }) =>
    root.kind === "PersistentVolumeClaim" && desiredParent[twin] && !get(desiredParent, twin, "namespace")
      ? { apiGroup: null, ...objectOf(entriesAt(desiredParent, twin)) }
      : undefined;
}

/** Later fields win. */
function containerLimits(...fields: string[]): Derive {
  return ({ parent }): Json | undefined => {
    const entries = get(parent, "type") === "Container" ? fields.flatMap((field) => entriesAt(parent, field)) : [];
    return entries.length > 0 ? objectOf(entries) : undefined;
  };
}
