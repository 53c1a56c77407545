import { afterAll, beforeAll, expect, test } from "vitest";
import { startServe } from "../support/driftgate";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
let driftgate;

beforeAll(async () => {
  driftgate = await startServe({ kubeconfig: cluster.kubeconfig });
});
afterAll(() => driftgate?.stop());

/** A claim of 2Gi that fills its namespace's quota, and the plan for one of another class and the given size. */
async function planReplacement(storage) {
  const namespace = await cluster.namespace("quota");
  const claim = (storageClassName, size) => ({
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "data", namespace },
    spec: { storageClassName, accessModes: ["ReadWriteOnce"], resources: { requests: { storage: size } } },
  });
  await cluster.admin.create(claim("slow", "2Gi"), { manager: "helm" });
  const hard = { "requests.storage": "3Gi" };
  const quota = await cluster.admin.create({
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: { name: "storage", namespace },
    spec: { hard },
  });
  // No quota controller runs here, so the test does its counting.
  const status = { hard, used: { "requests.storage": "2Gi" } };
  await cluster.admin.patch(quota, "merge", { status }, { subresource: "status" });

  await driftgate.api.push(namespace, [claim("fast", storage)]);
  return async () => {
    await driftgate.api.call("POST", `/sources/${namespace}/refresh`);
    return (await driftgate.api.object({ source: namespace })).plan;
  };
}

test("a quota that the old object itself fills only leaves a recreate unverified", async () => {
  await expect.poll(await planReplacement("2Gi")).toMatchObject({
    verdict: "recreate",
    verified: false,
    problems: [{ severity: "warning", message: expect.stringContaining("only once the old one is gone") }],
  });
});

test("a replacement that could never fit its quota is invalid", async () => {
  await expect.poll(await planReplacement("4Gi")).toMatchObject({
    verdict: "invalid",
    problems: [{ severity: "error", message: expect.stringContaining("exceeded quota") }],
  });
});
