import { expect, test } from "vitest";
import { healthOf } from "./health";

const VERSIONS = { Job: "batch/v1", CustomResourceDefinition: "apiextensions.k8s.io/v1", Widget: "example.com/v1" };
const live = (kind, spec, status, metadata = {}) => ({
  apiVersion: VERSIONS[kind] ?? (/Set$|Deployment/.test(kind) ? "apps/v1" : "v1"),
  kind,
  metadata: { name: "web", generation: 2, ...metadata },
  spec,
  status,
});
const is = (type, status = "True", reason = undefined) => ({ conditions: [{ type, status, reason }] });

const two = { replicas: 2, progressDeadlineSeconds: 600 };
const ready = { observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
const rolledOut = {
  conditions: [...is("Available").conditions, ...is("Progressing", "True", "NewReplicaSetAvailable").conditions],
};
const partitioned = (partition) => ({ replicas: 2, updateStrategy: { rollingUpdate: { partition } } });
const scheduled = {
  observedGeneration: 2,
  desiredNumberScheduled: 1,
  currentNumberScheduled: 1,
  updatedNumberScheduled: 1,
};
const crashing = { containerStatuses: [{ name: "app", state: { waiting: { reason: "CrashLoopBackOff" } } }] };

test.each([
  ["Deployment", two, { ...ready, ...rolledOut }, "current", "2 pods ready"],
  ["Deployment", two, {}, "in-progress", "0 of 2 pods created"],
  ["Deployment", two, { ...ready, ...rolledOut, observedGeneration: 1 }, "in-progress", "not seen"],
  ["Deployment", two, { ...ready, updatedReplicas: 1 }, "in-progress", "1 of 2 pods updated"],
  ["Deployment", two, { ...ready, replicas: 3 }, "in-progress", "1 old pod"],
  ["Deployment", two, { ...ready, ...is("Available") }, "in-progress", "ReplicaSet"],
  ["Deployment", two, is("Progressing", "False", "ProgressDeadlineExceeded"), "failed", "Deadline"],
  ["StatefulSet", partitioned(0), { ...ready, updatedReplicas: 1 }, "in-progress", "1 of 2 pods updated"],
  ["StatefulSet", partitioned(1), { ...ready, updatedReplicas: 1 }, "current", "ready"],
  [
    "StatefulSet",
    two,
    { ...ready, currentReplicas: 2, currentRevision: "a", updateRevision: "b" },
    "in-progress",
    "revision",
  ],
  ["StatefulSet", { updateStrategy: { type: "OnDelete" } }, {}, "current", "deletes"],
  ["DaemonSet", {}, { desiredNumberScheduled: 0 }, "in-progress", "not seen"],
  ["DaemonSet", {}, scheduled, "in-progress", "0 of 1 pod available"],
  ["DaemonSet", {}, { ...scheduled, numberAvailable: 1, numberReady: 1 }, "current", "1 pod ready"],
  ["ReplicaSet", two, { ...ready, fullyLabeledReplicas: 2 }, "current", "ready"],
  ["ReplicaSet", two, is("ReplicaFailure", "True", "FailedCreate"), "in-progress", "FailedCreate"],
  ["Job", {}, {}, "in-progress", "Not started"],
  ["Job", { suspend: true }, is("Suspended"), "current", "Suspended"],
  ["Job", { suspend: false }, is("Suspended"), "in-progress", "Not started"],
  ["Job", {}, { startTime: "2025-01-01T00:00:00Z" }, "current", "Running"],
  ["Job", {}, is("Failed", "True", "BackoffLimitExceeded"), "failed", "Backoff"],
  ["Pod", {}, { phase: "Running", ...is("Ready") }, "current", "Ready"],
  ["Pod", {}, { phase: "Running", ...crashing }, "failed", "app"],
  ["Pod", {}, { phase: "Failed" }, "failed", "failure"],
  ["Pod", {}, { phase: "Pending", ...is("PodScheduled", "False", "Unschedulable") }, "in-progress", "Unschedulable"],
  ["PersistentVolumeClaim", {}, { phase: "Pending" }, "in-progress", "Not bound"],
  ["PersistentVolumeClaim", {}, { phase: "Bound" }, "current", "Bound"],
  ["Service", { type: "ClusterIP" }, {}, "current", "no rollout"],
  ["CustomResourceDefinition", {}, is("Established"), "current", "Established"],
  ["CustomResourceDefinition", {}, is("Established", "False", "Installing"), "in-progress", "Not established"],
  ["CustomResourceDefinition", {}, is("NamesAccepted", "False", "KindConflict"), "failed", "KindConflict"],
  ["Widget", {}, is("Ready", "Unknown"), "in-progress", "Ready is Unknown"],
  ["Widget", {}, is("Reconciling"), "in-progress", "Reconciling"],
  ["Widget", {}, is("Stalled"), "failed", "Stalled"],
  ["Widget", {}, { observedGeneration: 1, ...is("Stalled") }, "in-progress", "not seen"],
  ["Widget", {}, { observedGeneration: "x", conditions: [null, 3, { type: {} }] }, "current", "no rollout"],
])("%s %j with the status %j is %s", (kind, spec, status, expected, words) => {
  expect(healthOf(live(kind, spec, status))).toMatchObject({
    status: expected,
    message: expect.stringContaining(words),
  });
});

test("an object that is being deleted is terminating, and lists its conditions", () => {
  const going = live("Widget", {}, is("Ready"), { deletionTimestamp: "2025-01-01T00:00:00Z" });
  expect(healthOf(going)).toMatchObject({ status: "terminating", conditions: [{ type: "Ready", status: "True" }] });
});
