import { afterAll, beforeAll, expect, test } from "vitest";
import { refOf } from "../../lib/manifest/identity";
import { configMap, connect, untilSeen } from "../support/connection";
import { startTestCluster } from "../support/test-cluster";
import { until } from "../support/until";

// A restart would fail the other tests, and a broken aggregated API stops every namespace from being deleted.
let cluster;
beforeAll(async () => void (cluster = await startTestCluster()));
afterAll(() => cluster?.stop());

test("rides out a restart of the API server, and a start without one", async () => {
  const object = await cluster.admin.create(configMap("default", "web"));
  const early = connect(cluster.kubeconfig);
  const trackings = [early.track(refOf(object), () => {})];
  await untilSeen(trackings[0], "first");

  await cluster.restart(async () => {
    trackings.push(connect(cluster.kubeconfig).track(refOf(object), () => {}));
    for (const tracking of trackings) await untilSeen(tracking, "failed");
    expect((await early.create(configMap("default", "other"), { dryRun: true })).doubt.cause).toBe("outage");
    expect(early.problem()).toContain("ECONNREFUSED");
  });

  await cluster.admin.apply(configMap("default", "web", "second"));
  for (const tracking of trackings) await untilSeen(tracking, "second");
  expect(early.problem()).toBeNull();
}, 120_000);

test("a broken aggregated API fails only its own group", async () => {
  const group = "metrics.example.com";
  const service = { namespace: "default", name: "absent" };
  await cluster.admin.create({
    apiVersion: "apiregistration.k8s.io/v1",
    kind: "APIService",
    metadata: { name: `v1.${group}` },
    spec: { group, version: "v1", service, groupPriorityMinimum: 100, versionPriority: 100 },
  });
  await until("the group", async () => JSON.stringify(await cluster.admin.send("GET", "/apis")).includes(group));

  const connection = connect(cluster.kubeconfig);
  const broken = await until("the group to be broken", async () => {
    await connection.reloadCatalog();
    return (await connection.resolve({ apiVersion: `${group}/v1`, kind: "PodMetrics" })).message;
  });
  expect(broken).toContain(`${group}/v1 is not available`);
  expect((await connection.resolve({ apiVersion: "apps/v1", kind: "Deployment" })).kind).toBe("served");
});
