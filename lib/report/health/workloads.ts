import type { KubeObject } from "../../manifest/identity";
import { listAt, textAt } from "../../manifest/json";
import { plural, listOf } from "../../plan/wording";
import { current, failed, findCondition, inProgress, numberAt, wordsOf, type Reading } from "./reading";

/** The largest int32, by which a Deployment says that it has no deadline, and so gets no Progressing condition. */
const NO_DEADLINE = 2 ** 31 - 1;

export const UNSEEN = inProgress("Its controller has not seen the change yet");

const counted = (object: KubeObject, field: string): number => numberAt(object, "status", field) ?? 0;
const replicasOf = (object: KubeObject): number => numberAt(object, "spec", "replicas") ?? 1;
const allReady = (pods: number): Reading => current(`${plural(pods, "pod")} ready`);

/** The first of the status's counts that is short of `wanted`. `counts` has the word for each field. */
function shortfall(object: KubeObject, wanted: number, counts: Record<string, string>): Reading | undefined {
  const short = Object.entries(counts).find(([field]) => counted(object, field) < wanted);
  return short && inProgress(`${counted(object, short[0])} of ${plural(wanted, "pod")} ${short[1]}`);
}

function surplus(object: KubeObject): Reading | undefined {
  const extra = counted(object, "replicas") - replicasOf(object);
  return extra > 0 ? inProgress(`${plural(extra, "old pod")} still to stop`) : undefined;
}

export function deployment(object: KubeObject): Reading {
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

export function statefulSet(object: KubeObject): Reading {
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

export function daemonSet(object: KubeObject): Reading {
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

export function replicaSet(object: KubeObject): Reading {
  const failure = findCondition(object, "ReplicaFailure", "True");
  if (failure) return inProgress(wordsOf(failure));
  const wanted = replicasOf(object);
  const counts = { fullyLabeledReplicas: "labelled", availableReplicas: "available", readyReplicas: "ready" };
  return shortfall(object, wanted, counts) ?? surplus(object) ?? allReady(wanted);
}

export function job(object: KubeObject): Reading {
  if (findCondition(object, "Complete", "True")) return current("Completed");
  const failure = findCondition(object, "Failed", "True");
  if (failure) return failed(wordsOf(failure));
  // A Job may run for days, so one that has started has taken.
  return textAt(object, "status", "startTime") ? current("Running") : inProgress("Not started yet");
}

export function pod(object: KubeObject): Reading {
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
