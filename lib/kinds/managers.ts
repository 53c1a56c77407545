import type { Json } from "../manifest/json";

export const OWN_MANAGER = "driftgate";
export const CLIENT_SIDE_APPLY = "kubectl-client-side-apply";

/** `ours` wrote a manifest, `hand` is a person at a terminal, and `controller` is anyone else. */
export type Role = "ours" | "hand" | "controller";

const DEPLOYERS = new Set([
  ...[OWN_MANAGER, CLIENT_SIDE_APPLY, "kubectl-create", "kubectl-last-applied", "helm", "kapp"],
  ...["argocd-controller", "argocd-application-controller", "kustomize-controller", "helm-controller", "flux"],
  ...["Terraform", "HashiCorp"],
]);
/** A client that names no manager goes by the name of its program. */
const DEPLOYER_PROGRAMS = /^(pulumi-|terraform-provider-(helm|kubernetes|kubectl)|(helm|kapp|flux)\.exe$)/;
const HAND_TOOLS = new Set(["kubectl-edit", "kubectl-patch", "kubectl-set", "kubectl-replace"]);
const PLACEHOLDERS = new Set(["before-first-apply", "ancient-changes"]);

/** Controllers that are so common that nobody needs telling of them. */
const CONTROLLERS = new Set([
  ...["kube-controller-manager", "kube-apiserver", "kube-scheduler", "kubelet", "k3s", "rke2", "kubeadm"],
  ...["cloud-controller-manager", "clusterrole-aggregation-controller", "cluster-autoscaler", "admissionsenforcer"],
  ...[
    "cainjector",
    "service-ca-operator",
    "openshift-controller-manager",
    "cluster-policy-controller",
    "velero-server",
  ],
  ...["source-controller", "notification-controller", "image-reflector-controller", "image-automation-controller"],
  ...["argocd-applicationset-controller", "argocd-notifications", "rollouts-controller", "pilot-discovery"],
  ...["keda", "external-secrets", "Reloader", "glbc", "kube-vip", "csi-provisioner", "csi-attacher", "csi-resizer"],
]);
const CONTROLLER_PROGRAMS = /^(cert-manager-|externalsecrets\.external-secrets\.io\/|api-priority-and-fairness-)/;

/** What an admin has said of managers, by name. It goes before the tables. */
export interface MarkedWriters {
  /** Clients that people edit through. What they add is drift. */
  people?: readonly string[];
  /** Controllers. What they add stays. */
  expected?: readonly string[];
}

interface ManagerEntry {
  manager: string;
  operation: string;
  subresource: string;
}

/** Null for the entries that the server makes up, which stand for nobody. */
export function roleOf(
  { manager, operation, subresource }: ManagerEntry,
  adopt: readonly string[],
  marked: MarkedWriters = {},
): Role | null {
  if (subresource !== "") return "controller";
  if (!adopt.includes(manager) && marked.people?.includes(manager)) return "hand";
  if (!adopt.includes(manager) && marked.expected?.includes(manager)) return "controller";
  if (adopt.includes(manager) || DEPLOYERS.has(manager) || DEPLOYER_PROGRAMS.test(manager)) return "ours";
  if (manager === "kubectl") return operation === "Apply" ? "ours" : "hand";
  if (PLACEHOLDERS.has(manager)) return null;
  return HAND_TOOLS.has(manager) ? "hand" : "controller";
}

/** Whether a manager counts as a controller only because no table and no mark says what it is. */
export function isUnknownManager(manager: string, adopt: readonly string[], marked: MarkedWriters = {}): boolean {
  if (CONTROLLERS.has(manager) || CONTROLLER_PROGRAMS.test(manager) || marked.expected?.includes(manager)) return false;
  return roleOf({ manager, operation: "Update", subresource: "" }, adopt, marked) === "controller";
}

/** `kubectl scale` and `kubectl label` own fields as controllers do, but a person ran them. */
export function isPerson(manager: string, role: Role): boolean {
  return role === "hand" || (role !== "ours" && /^kubectl(-|$)/.test(manager));
}

/** How Flux and Argo CD show on an object: any of their managers, the one that applies manifests, and their labels. */
export const DEPLOYER_MARKS = {
  flux: {
    manager: /^(kustomize|helm)-controller$/,
    applier: /^kustomize-controller$/,
    key: /^(kustomize|helm)\.toolkit\.fluxcd\.io\/name$/,
  },
  argo: { manager: /^argocd-/, applier: /^argocd-/, key: /^argocd\.argoproj\.io\/(tracking-id|instance)$/ },
};

const TRACKING_PREFIXES = [
  ...["meta.helm.sh/", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance"],
  ...["argocd.argoproj.io/installation-id", "applyset.kubernetes.io/", "pulumi.com/autonamed"],
  ...["fluxcd.io/sync-checksum", "fluxcd.io/sync-gc-mark", "kustomize.toolkit.fluxcd.io/checksum"],
  ...["kustomize", "helm"].flatMap((tool) => ["name", "namespace"].map((key) => `${tool}.toolkit.fluxcd.io/${key}`)),
];

/** Whether a deployer keeps this label or annotation of an object to recognise it by. */
export function isTrackingMetadata(key: string, value: Json | undefined): boolean {
  if (key === "app.kubernetes.io/managed-by") return value === "Helm" || value === "pulumi";
  return isKappMetadata(key) || TRACKING_PREFIXES.some((prefix) => key.startsWith(prefix));
}

/** kapp also puts its labels into pod templates and selectors. */
export function isKappMetadata(key: string): boolean {
  return /^kapp\.k14s\.io\/(app|association|identity|original|original-diff-md5)$/.test(key);
}

/** Argo CD can track by this label, but manifests set it too. */
export const INSTANCE_LABEL = "app.kubernetes.io/instance";
