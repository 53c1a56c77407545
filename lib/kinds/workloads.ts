import { groupKindOf, type KubeObject } from "../manifest/identity";
import { get, listAt, textAt } from "../manifest/json";
import { table } from "./table";

export interface Workload {
  /** Where the pod template is. */
  template: readonly string[];
  /** What a new template does to pods that exist. */
  onChange: "rolls" | "new-pods-only";
  hasReplicas: boolean;
}

interface SelfDeleting {
  /** Where its time to live is. Without one, it stays. */
  ttl: readonly string[];
  /** The conditions that start the time to live. */
  finishedBy: readonly string[];
  /** Says why one that has gone is not created again. */
  whyMissing: string;
}

const TEMPLATE = ["spec", "template"];

/** Kinds that run pods, by `Kind.group`. */
export const WORKLOADS = table<Workload>({
  "Deployment.apps": { template: TEMPLATE, onChange: "rolls", hasReplicas: true },
  "StatefulSet.apps": { template: TEMPLATE, onChange: "rolls", hasReplicas: true },
  "DaemonSet.apps": { template: TEMPLATE, onChange: "rolls", hasReplicas: false },
  "ReplicaSet.apps": { template: TEMPLATE, onChange: "new-pods-only", hasReplicas: true },
  ReplicationController: { template: TEMPLATE, onChange: "new-pods-only", hasReplicas: true },
  "Job.batch": { template: TEMPLATE, onChange: "new-pods-only", hasReplicas: false },
  "CronJob.batch": { template: ["spec", "jobTemplate", ...TEMPLATE], onChange: "new-pods-only", hasReplicas: false },
});

/** Kinds that the cluster deletes some time after they have finished, by `Kind.group`. */
export const SELF_DELETING = table<SelfDeleting>({
  "Job.batch": {
    ttl: ["spec", "ttlSecondsAfterFinished"],
    finishedBy: ["Complete", "Failed"],
    whyMissing:
      "The Job has been created, and its ttlSecondsAfterFinished removes it once it has finished. It runs again once its manifest changes.",
  },
});

export function hasTtl(object: KubeObject): boolean {
  const row = SELF_DELETING[groupKindOf(object)];
  return row !== undefined && typeof get(object, ...row.ttl) === "number";
}

/** Whether the object has finished, and the cluster will delete it by itself. */
export function isAwaitingExpiry(object: KubeObject | null): boolean {
  if (!object || !hasTtl(object)) return false;
  const finishedBy = SELF_DELETING[groupKindOf(object)]?.finishedBy ?? [];
  return listAt(object, "status", "conditions").some(
    (condition) => finishedBy.includes(textAt(condition, "type") ?? "") && textAt(condition, "status") === "True",
  );
}
