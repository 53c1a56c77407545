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
