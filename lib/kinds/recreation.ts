import { get, listAt, textAt, type Json } from "../manifest/json";
import { table } from "./table";

/** Kinds that are never recreated, with what deleting one would take along. By `Kind.group`. */
export const NEVER_RECREATED = table<string>({
  Namespace: "everything in it",
  "CustomResourceDefinition.apiextensions.k8s.io": "every object of its kind",
});

/** Kinds that hold data, with what a recreate does to it. */
export const DATA_HOLDERS = table<string>({
  PersistentVolumeClaim:
    "The claim's volume is released, and its data is deleted unless the volume's policy is Retain.",
  PersistentVolume: "The volume is deleted, and with a reclaim policy of Delete so is its data.",
});

const ARGO_FINALIZER = /^resources-finalizer\.argocd\.argoproj\.io(\/|$)/;
const isActive = (object: Json): boolean => get(object, "spec", "suspend") !== true;

/** Kinds that instruct a deployer, with what it removes from the cluster once such an object is deleted, if anything. */
export const DEPLOYER_OBJECTS = table<(object: Json) => string | false>({
  "HelmRelease.helm.toolkit.fluxcd.io": (release) =>
    isActive(release) && "Flux then uninstalls its Helm release, which deletes the release's objects.",
  "Kustomization.kustomize.toolkit.fluxcd.io": (object) => {
    const policy = textAt(object, "spec", "deletionPolicy") ?? "MirrorPrune";
    const prunes = policy === "MirrorPrune" ? get(object, "spec", "prune") === true : policy !== "Orphan";
    return isActive(object) && prunes && "Flux then deletes every object that this Kustomization manages.";
  },
  "Application.argoproj.io": (application) =>
    listAt(application, "metadata", "finalizers").some((name) => ARGO_FINALIZER.test(textAt(name) ?? "")) &&
    "Argo CD then deletes every object that this Application manages.",
  "ApplicationSet.argoproj.io": (set) =>
    get(set, "spec", "syncPolicy", "preserveResourcesOnDeletion") !== true &&
    "Its Applications go with it, and Argo CD then deletes every object that they manage.",
});

/** Why a change needs a recreate although the server would not refuse it, or false. By `group.Type.field`. */
export const SILENTLY_IMMUTABLE = table<(observed?: Json, desiredParent?: Json) => string | false>({
  "core.ServiceSpec.clusterIP": (observed, spec) =>
    observed === "None" &&
    get(spec, "type") !== "ExternalName" &&
    "A headless Service cannot be given an address in place.",
});

/** Where the server refuses a change to all of `spec`, the parts of it that can change after all. */
export const MUTABLE_PARTS = table<readonly string[]>({
  "StatefulSet.apps": [
    ...["spec.replicas", "spec.ordinals", "spec.template", "spec.updateStrategy", "spec.minReadySeconds"],
    ...["spec.revisionHistoryLimit", "spec.persistentVolumeClaimRetentionPolicy"],
  ],
  Pod: ["spec.containers[*].image", "spec.initContainers[*].image", "spec.activeDeadlineSeconds"],
});

/** Names that the server uses in a refusal, some of them misspelt, and the fields of a manifest that each stands for. */
export const REFUSAL_ALIASES = table<readonly string[]>({
  "spec.clusterIPs": ["spec.clusterIP"],
  "spec.attachedRequired": ["spec.attachRequired"],
  nodeAffinity: ["spec.nodeAffinity"],
  volumeMode: ["spec.volumeMode"],
  "spec.persistentvolumesource": ["csi", "nfs", "local", "hostPath", "iscsi", "fc"].map((source) => `spec.${source}`),
});
