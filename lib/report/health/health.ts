import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { listAt, textAt } from "../../manifest/json";
import { scrub } from "../../manifest/secret";
import { shorten } from "../../plan/wording";
import { conditionsOf, current, failed, findCondition, inProgress, numberAt, wordsOf, type Reading } from "./reading";
import type { Health } from "./schema";
import { daemonSet, deployment, job, pod, replicaSet, statefulSet, UNSEEN } from "./workloads";

const MOST_CONDITIONS = 20;
const LONGEST_MESSAGE = 500;

/** The kinds that are older than the convention of Ready, Reconciling and Stalled conditions. */
const BY_KIND = new Map<string, (object: KubeObject) => Reading>([
  ["Deployment.apps", deployment],
  ["StatefulSet.apps", statefulSet],
  ["DaemonSet.apps", daemonSet],
  ["ReplicaSet.apps", replicaSet],
  ["Job.batch", job],
  ["Pod", pod],
  ["PersistentVolumeClaim", claim],
  ["Service", service],
  ["CustomResourceDefinition.apiextensions.k8s.io", definition],
]);

/** Whether a live object has got to where its spec says, by the kstatus conventions. */
export function healthOf(object: KubeObject): Health {
  // Only a status is ever quoted, and looking for a Secret's values costs more than all the rest.
  const quoted = object.status === undefined ? [] : [object];
  const shown = (text: string): string => shorten(scrub(text, quoted), LONGEST_MESSAGE);
  const { status, message } = readingOf(object);
  const conditions = conditionsOf(object)
    .slice(0, MOST_CONDITIONS)
    .map((condition) => ({ ...condition, ...(condition.message && { message: shown(condition.message) }) }));
  return { status, message: shown(message), conditions };
}

function readingOf(object: KubeObject): Reading {
  if (textAt(object.metadata, "deletionTimestamp")) return { status: "terminating", message: "Being deleted" };
  const [generation, seen] = [
    numberAt(object, "metadata", "generation"),
    numberAt(object, "status", "observedGeneration"),
  ];
  if (generation !== undefined && seen !== undefined && seen !== generation) return UNSEEN;

  const stalled = findCondition(object, "Stalled", "True");
  if (stalled) return failed(wordsOf(stalled));
  const reconciling = findCondition(object, "Reconciling", "True");
  if (reconciling) return inProgress(wordsOf(reconciling));
  return (BY_KIND.get(groupKindOf(object)) ?? byReadyCondition)(object);
}

function byReadyCondition(object: KubeObject): Reading {
  const ready = findCondition(object, "Ready");
  if (!ready) return current("It has no rollout or readiness to wait for");
  return ready.status === "True" ? current("Ready") : inProgress(wordsOf(ready));
}

function claim(object: KubeObject): Reading {
  return textAt(object, "status", "phase") === "Bound" ? current("Bound") : inProgress("Not bound to a volume");
}

/** kstatus waits only for the cluster IP, which a Service has from the start. */
function service(object: KubeObject): Reading {
  if (textAt(object, "spec", "type") !== "LoadBalancer") return byReadyCondition(object);
  return listAt(object, "status", "loadBalancer", "ingress").length > 0
    ? current("The load balancer has an address")
    : inProgress("The load balancer has no address yet");
}

function definition(object: KubeObject): Reading {
  const established = findCondition(object, "Established");
  const refusal =
    findCondition(object, "NamesAccepted", "False") ??
    (established?.status === "False" && established.reason !== "Installing" ? established : undefined);
  if (refusal) return failed(wordsOf(refusal));
  return established?.status === "True" ? current("Established") : inProgress("Not established yet");
}
