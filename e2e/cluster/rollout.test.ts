import { afterAll, beforeAll, expect, test } from "vitest";
import { startServe } from "../support/driftgate";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const withControllers = test.skipIf(!cluster.hasControllers);
const containers = [{ name: "app", image: "registry.example/web:1" }];
const PATIENCE = { timeout: 50_000 };
let driftgate;

beforeAll(async () => {
  driftgate = await startServe({ kubeconfig: cluster.kubeconfig });
});
afterAll(() => driftgate?.stop());

/** Applies a workload. There is no kubelet, so `report` speaks for its one pod. */
async function applied(apiVersion, kind, spec) {
  const { api } = driftgate;
  const namespace = await cluster.namespace("rollout");
  await api.push(namespace, [{ apiVersion, kind, metadata: { name: "web", namespace }, spec }]);
  const { id } = await api.approve(await api.reconciliation({ source: namespace }));
  return {
    health: async () => (await api.get(`/reconciliations/${id}`)).health?.status,
    async report(status) {
      const pods = () => cluster.admin.send("GET", `/api/v1/namespaces/${namespace}/pods`);
      const pod = await until("the workload's pod", async () => (await pods()).items[0]);
      await cluster.admin.patch(
        { ...pod, apiVersion: "v1", kind: "Pod" },
        "merge",
        { status },
        { subresource: "status" },
      );
    },
  };
}

const labels = { app: "web" };
const replicated = {
  replicas: 1,
  selector: { matchLabels: labels },
  template: { metadata: { labels }, spec: { containers } },
};

withControllers.each(["Deployment", "StatefulSet"])("a %s is in progress until its pod is ready", async (kind) => {
  const { health, report } = await applied("apps/v1", kind, replicated);
  expect(await health()).toBe("in-progress");
  const ready = { type: "Ready", status: "True", lastTransitionTime: "2020-01-01T00:00:00Z" };
  await report({ phase: "Running", conditions: [ready] });
  await expect.poll(health, PATIENCE).toBe("current");
});

withControllers("a Deployment that misses its deadline has failed", async () => {
  const { health } = await applied("apps/v1", "Deployment", { ...replicated, progressDeadlineSeconds: 1 });
  await expect.poll(health, PATIENCE).toBe("failed");
});

withControllers("a Job whose pod fails has failed", async () => {
  const template = { spec: { restartPolicy: "Never", containers } };
  const { health, report } = await applied("batch/v1", "Job", { backoffLimit: 0, template });
  await report({ phase: "Failed" });
  await expect.poll(health, PATIENCE).toBe("failed");
});
