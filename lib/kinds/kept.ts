import { get, isEmpty, listAt, textAt, type Json } from "../manifest/json";
import { amountOf } from "../manifest/quantity";
import { WORKLOADS } from "./workloads";

interface Sides {
  desired: Json | undefined;
  observed: Json | undefined;
}

export interface Place extends Sides {
  parent: Sides;
  root: Sides;
  /** Someone other than a deployer wrote the observed value. */
  writtenByOthers: boolean;
}

/** A live value that stays, whoever owns it, while the manifest leaves it unset. */
export interface KeptValue {
  kinds: readonly string[];
  paths: readonly string[];
  class: "allocated" | "foreign";
  reason: string;
  when?: (place: Place) => boolean;
  /** It stays even against a value in the manifest. */
  evenIfSet?: true;
  /** The value belongs elsewhere now. It is left out of the patch, and the server moves it. */
  releasedWhen?: (place: Place) => boolean;
  /** A recreate takes the value along, or must not reuse it because it names the old uid. */
  onRecreate?: "carried" | "generated";
}

const JOB_LABELS = ["controller-uid", "job-name"]
  .flatMap((name) => [name, `batch.kubernetes.io/${name}`])
  .map((key) => `metadata.labels["${key}"]`);
const NODE_CONDITIONS = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];

export const KEPT_VALUES: readonly KeptValue[] = [
  {
    kinds: ["Service"],
    paths: ["spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies", "spec.healthCheckNodePort"],
    class: "allocated",
    reason: "The API server assigned it, and it is kept in every patch.",
    when: ({ observed }) => observed !== "None",
  },
  {
    kinds: ["Service"],
    paths: ["spec.ports[*].nodePort"],
    class: "allocated",
    reason: "The API server assigned this node port, and it is kept in every patch.",
    releasedWhen: nodePortMoved,
  },
  {
    kinds: ["Job.batch"],
    paths: ["spec.selector", ...JOB_LABELS.flatMap((label) => [label, `spec.template.${label}`])],
    class: "allocated",
    reason: "The API server generated it to tie the Job to its pods.",
    evenIfSet: true,
    when: ({ desired, root }) => isEmpty(desired) && get(root.observed, "spec", "manualSelector") !== true,
    onRecreate: "generated",
  },
  {
    kinds: ["PersistentVolumeClaim", "PersistentVolume"],
    paths: ["spec.volumeName", "spec.claimRef"],
    class: "allocated",
    reason: "It binds the claim to its volume, and is kept in every patch.",
  },
  {
    kinds: ["PersistentVolumeClaim"],
    paths: ["spec.resources.requests.storage"],
    class: "foreign",
    reason: "The claim was grown in the cluster, and a claim cannot shrink.",
    evenIfSet: true,
    when: ({ desired, observed, writtenByOthers }) =>
      writtenByOthers && (amountOf(observed) ?? 0n) > (amountOf(desired) ?? Infinity),
  },
  {
    kinds: ["Pod"],
    paths: ["spec.nodeName"],
    class: "allocated",
    reason: "The scheduler chose this node.",
  },
  {
    kinds: ["Pod"],
    paths: ["spec.volumes[*]", "spec.containers[*].volumeMounts[*]", "spec.initContainers[*].volumeMounts[*]"],
    class: "allocated",
    reason: "Admission added it for the service account's token.",
    when: ({ observed }) => textAt(observed, "name")?.startsWith("kube-api-access-") ?? false,
  },
  {
    kinds: ["Pod"],
    paths: ["spec.tolerations", "spec.tolerations[*]"],
    class: "allocated",
    reason: "Admission gives this toleration to every pod.",
    when: ({ observed }) => [observed].flat().every(isStandardToleration),
  },
  {
    kinds: ["Node"],
    paths: ["spec.taints[*]"],
    class: "allocated",
    reason: "The control plane taints a node by its condition.",
    when: ({ observed }) => NODE_CONDITIONS.includes(textAt(observed, "key") ?? ""),
  },
  {
    kinds: ["PersistentVolumeClaim", "PersistentVolume", "VolumeAttributesClass.storage.k8s.io"],
    paths: ["metadata.finalizers[*]"],
    class: "allocated",
    reason: "Admission added it, to hold back a delete while this is in use.",
    when: ({ observed }) => /^kubernetes\.io\/(pvc|pv|vac)-protection$/.test(textAt(observed) ?? ""),
  },
  {
    kinds: ["ClusterRole.rbac.authorization.k8s.io"],
    paths: ["rules"],
    class: "foreign",
    reason: "The control plane gathers these rules from the roles that aggregationRule selects.",
    evenIfSet: true,
    when: ({ root }) => get(root.desired, "aggregationRule") !== undefined,
  },
  {
    kinds: Object.keys(WORKLOADS).filter((kind) => WORKLOADS[kind]?.hasReplicas),
    paths: ["spec.replicas"],
    class: "foreign",
    reason: "The manifest sets no replica count, so the live one stays instead of falling to 1.",
    when: ({ observed }) => observed !== 1,
    onRecreate: "carried",
  },
];

function isStandardToleration(toleration: Json | undefined): boolean {
  return get(toleration, "tolerationSeconds") === 300 && NODE_CONDITIONS.includes(textAt(toleration, "key") ?? "");
}

/** A node port follows its port's name, and only failing that its number. It also yields to a port that asks for it. */
function nodePortMoved({ observed, parent, root }: Place): boolean {
  const [was, now] = [get(parent.observed, "name"), get(parent.desired, "name")];
  const hasPort = (service: Json | undefined, name: Json | undefined): boolean =>
    listAt(service, "spec", "ports").some((port) => get(port, "name") === name);
  const nameMoved = was !== now && (hasPort(root.desired, was) || hasPort(root.observed, now));
  const isAskedFor = listAt(root.desired, "spec", "ports").some(
    (port) => get(port, "nodePort") === observed && get(port, "port") !== get(parent.observed, "port"),
  );
  return parent.desired !== undefined && (nameMoved || isAskedFor);
}
