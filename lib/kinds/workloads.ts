import { table } from "./table";

export interface Workload {
  /** Where the pod template is. */
  template: readonly string[];
  /** What a new template does to pods that exist. */
  onChange: "rolls" | "new-pods-only";
  hasReplicas: boolean;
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
