import { z } from "zod";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import { get, isNumeric, listAt, textAt } from "../manifest/json";
import { scrub } from "../manifest/secret";
import { listOf, plural, shorten } from "../text/wording";

/** Whether the live object has got to where its spec says, by the kstatus conventions. */
export const healthSchema = z.object({
  status: z.enum(["current", "in-progress", "failed", "terminating", "not-found", "unknown"]),
  message: z.string(),
  conditions: z.array(
    z.object({ type: z.string(), status: z.string(), reason: z.string().optional(), message: z.string().optional() }),
  ),
});
export type Health = z.infer<typeof healthSchema>;

type Reading = Pick<Health, "status" | "message">;
type Condition = Health["conditions"][number];

const current = (message: string): Reading => ({ status: "current", message });
const inProgress = (message: string): Reading => ({ status: "in-progress", message });
const failed = (message: string): Reading => ({ status: "failed", message });

/** The largest int32, by which a Deployment says that it has no deadline, and so gets no Progressing condition. */
const NO_DEADLINE = 2 ** 31 - 1;

const UNSEEN = inProgress("Its controller has not seen the change yet");

const counted = (object: KubeObject, field: string): number => numberAt(object, "status", field) ?? 0;
const replicasOf = (object: KubeObject): number => numberAt(object, "spec", "replicas") ?? 1;
const allReady = (pods: number): Reading => current(`${plural(pods, "pod")} ready`);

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

/** A custom resource's status may hold anything, so whatever is not a condition is passed over. */
function conditionsOf(object: KubeObject): Condition[] {
  return listAt(object, "status", "conditions").flatMap((item) => {
    const [type, status, reason, message] = ["type", "status", "reason", "message"].map((key) => textAt(item, key));
    return type && status ? [{ type, status, ...(reason && { reason }), ...(message && { message }) }] : [];
  });
}

function findCondition(object: KubeObject, type: string, status?: string): Condition | undefined {
  return conditionsOf(object).find((found) => found.type === type && found.status === (status ?? found.status));
}

function wordsOf({ type, status, reason, message }: Condition): string {
  return message ?? reason ?? `${type} is ${status}`;
}

function numberAt(object: KubeObject, ...keys: string[]): number | undefined {
  const value = get(object, ...keys);
  return isNumeric(value) ? Number(value) : undefined;
}

/** The first of the status's counts that is short of `wanted`. `counts` has the word for each field. */
function shortfall(object: KubeObject, wanted: number, counts: Record<string, string>): Reading | undefined {
  const short = Object.entries(counts).find(([field]) => counted(object, field) < wanted);
  return short && inProgress(`${counted(object, short[0])} of ${plural(wanted, "pod")} ${short[1]}`);
}

function surplus(object: KubeObject): Reading | undefined {
  const extra = counted(object, "replicas") - replicasOf(object);
  return extra > 0 ? inProgress(`${plural(extra, "old pod")} still to stop`) : undefined;
}

function deployment(object: KubeObject): Reading {
  const progress = findCondition(object, "Progressing");
  if (progress?.reason === "ProgressDeadlineExceeded") return failed(wordsOf(progress));
  const wanted = replicasOf(object);
  const hasDeadline = (numberAt(object, "spec", "progressDeadlineSeconds") ?? NO_DEADLINE) !== NO_DEADLINE;
  const done =
    findCondition(object, "Available", "True") && (!hasDeadline || progress?.reason === "NewReplicaSetAvailable");
  return (
    shortfall(object, wanted, { replicas: "created", updatedReplicas: "updated" }) ??
    surplus(object) ??
    shortfall(object, wanted, { availableReplicas: "available", readyReplicas: "ready" }) ??
    (done ? allReady(wanted) : inProgress("The new ReplicaSet is not available yet"))
  );
}

function statefulSet(object: KubeObject): Reading {
  if (textAt(object, "spec", "updateStrategy", "type") === "OnDelete")
    return current("Pods update when someone deletes them");
  const wanted = replicasOf(object);
  const unsettled = shortfall(object, wanted, { replicas: "created", readyReplicas: "ready" }) ?? surplus(object);
  if (unsettled) return unsettled;
  const partition = numberAt(object, "spec", "updateStrategy", "rollingUpdate", "partition");
  if (partition !== undefined)
    return shortfall(object, wanted - partition, { updatedReplicas: "updated" }) ?? allReady(wanted);
  const switched = textAt(object, "status", "currentRevision") === textAt(object, "status", "updateRevision");
  return (
    shortfall(object, wanted, { currentReplicas: "on the current revision" }) ??
    (switched ? allReady(wanted) : inProgress("The new revision is not current yet"))
  );
}

function daemonSet(object: KubeObject): Reading {
  // Until then its counts are all zero, which would pass for done.
  if (numberAt(object, "status", "observedGeneration") === undefined) return UNSEEN;
  const wanted = counted(object, "desiredNumberScheduled");
  const counts = {
    currentNumberScheduled: "scheduled",
    updatedNumberScheduled: "updated",
    numberAvailable: "available",
    numberReady: "ready",
  };
  return shortfall(object, wanted, counts) ?? allReady(wanted);
}

function replicaSet(object: KubeObject): Reading {
  const failure = findCondition(object, "ReplicaFailure", "True");
  if (failure) return inProgress(wordsOf(failure));
  const wanted = replicasOf(object);
  const counts = { fullyLabeledReplicas: "labelled", availableReplicas: "available", readyReplicas: "ready" };
  return shortfall(object, wanted, counts) ?? surplus(object) ?? allReady(wanted);
}

function job(object: KubeObject): Reading {
  if (findCondition(object, "Complete", "True")) return current("Completed");
  const failure = findCondition(object, "Failed", "True");
  if (failure) return failed(wordsOf(failure));
  if (get(object, "spec", "suspend") === true && findCondition(object, "Suspended", "True"))
    return current("Suspended");
  // A Job may run for days, so one that has started has taken.
  return textAt(object, "status", "startTime") ? current("Running") : inProgress("Not started yet");
}

function pod(object: KubeObject): Reading {
  const phase = textAt(object, "status", "phase");
  if (phase === "Succeeded") return current("Completed");
  // kstatus calls this current, as nothing more will happen. A reviewer would read that as success.
  if (phase === "Failed") return failed(textAt(object, "status", "message") ?? "It ended in failure");
  if (findCondition(object, "Ready", "True")) return current("Ready");
  const crashing = listAt(object, "status", "containerStatuses")
    .filter((container) => textAt(container, "state", "waiting", "reason") === "CrashLoopBackOff")
    .map((container) => textAt(container, "name") ?? "");
  if (crashing.length > 0) return failed(`Crashing again and again: ${listOf(crashing)}`);
  const unscheduled = findCondition(object, "PodScheduled", "False");
  if (unscheduled) return inProgress(wordsOf(unscheduled));
  return inProgress(phase === "Running" ? "Running, but not ready" : "Not running yet");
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
