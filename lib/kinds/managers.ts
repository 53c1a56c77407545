import { textAt, type Json } from "../manifest/json";

export const OWN_MANAGER = "driftgate";
export const CLIENT_SIDE_APPLY = "kubectl-client-side-apply";
/** It owns the last-applied annotation on behalf of `kubectl apply --server-side`. */
export const SERVER_SIDE_KEEPER = "kubectl-last-applied";

/** `ours` wrote a manifest, `hand` is a person's client, and `controller` is anyone else. */
export type Role = "ours" | "hand" | "controller";

const DEPLOYERS = new Set([
  ...[OWN_MANAGER, CLIENT_SIDE_APPLY, "kubectl-create", SERVER_SIDE_KEEPER, "helm", "kapp"],
  ...["argocd-controller", "argocd-application-controller", "kustomize-controller", "helm-controller"],
  ...["Terraform", "HashiCorp"],
]);
/** A client that names no manager goes by the name of its program. */
const DEPLOYER_PROGRAMS = /^(pulumi-|terraform-provider-(helm|kubernetes|kubectl)|(helm|kapp)\.exe$)/;
/** These deploy when they apply server-side. Any other write is a command, such as `flux suspend`. */
const COMMAND_LINES = /^(kubectl|oc|flux)(\.exe)?$/;
/** In lower case. A browser goes by `Mozilla`, and Lens by the name of its HTTP library. */
const CLIENTS = new Set([
  ...["k9s", "kdash", "kubetui", "lens", "openlens", "freelens", "node-fetch", "aptakube", "kubenav", "seabird"],
  ...["mozilla", "dashboard", "dashboard-api", "kubernetes-dashboard", "headlamp", "headlamp-server", "octant"],
  ...["skooner", "portainer", "googlecloudconsole", "argocd-server", "curl", "httpie", "postmanruntime", "insomnia"],
  ...["wget", "argocd", "virtctl", "kn", "tkn", "cmctl"],
]);
/** kubectl's other verbs, its plugins, and copies of it that are named for their version. */
const KUBECTL = /^kubectl[-_.]/;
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
  if (COMMAND_LINES.test(manager)) return operation === "Apply" ? "ours" : "hand";
  if (PLACEHOLDERS.has(manager)) return null;
  return KUBECTL.test(manager) || CLIENTS.has(manager.toLowerCase().replace(/\.exe$/, "")) ? "hand" : "controller";
}

/** Flux and Argo CD reconcile objects besides deploying them, and take over the fields of those who came before. */
export function alsoControls(manager: string, object: Json): boolean {
  // To an object of a release, Flux writes only what the chart made.
  if (isHelm(manager) && releaseOf(object)) return false;
  return DEPLOYER_MARKS.flux.manager.test(manager) || DEPLOYER_MARKS.argo.manager.test(manager);
}

/** Helm, or a program that is built on it and so keeps its release records. */
export function isHelm(manager: string): boolean {
  return /^(helm(\.exe|-controller)?$|terraform-provider-helm|pulumi-)/.test(manager);
}

export interface Release {
  name: string;
  /** Where its records may be, the likeliest first. Flux keeps them beside its HelmRelease. */
  namespaces: string[];
}

/** The Helm release that a live object says it is part of, and the namespace that it installs into. */
export function releaseMarksOf(object: Json): { name: string; namespace: string } | null {
  const name = textAt(object, "metadata", "annotations", "meta.helm.sh/release-name");
  const namespace = textAt(object, "metadata", "annotations", "meta.helm.sh/release-namespace");
  return name && namespace ? { name, namespace } : null;
}

/** That release, and where to look for it. */
export function releaseOf(object: Json): Release | null {
  const marks = releaseMarksOf(object);
  if (!marks) return null;
  const { name, namespace } = marks;
  const ofFlux = textAt(object, "metadata", "labels", "helm.toolkit.fluxcd.io/namespace");
  return { name, namespaces: [...new Set([ofFlux ?? namespace, namespace])] };
}

/** Whether a manager counts as a controller only because no table and no mark says what it is. */
export function isUnknownManager(manager: string, adopt: readonly string[], marked: MarkedWriters = {}): boolean {
  if (CONTROLLERS.has(manager) || CONTROLLER_PROGRAMS.test(manager) || marked.expected?.includes(manager)) return false;
  return roleOf({ manager, operation: "Update", subresource: "" }, adopt, marked) === "controller";
}

/** `kubectl scale` owns a replica count as an autoscaler does, but a person ran it. */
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
