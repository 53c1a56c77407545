import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../lib/sandbox/control-plane";
import { SECRET_KEY } from "../support/database";
import { startServe } from "../support/driftgate";
import { applyGateManifest } from "../support/gate";
import { heldWrites } from "../support/held";
import { databaseOn, startPostgres } from "../support/postgres";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();

test("two replicas on PostgreSQL admit one write on one approval", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const env = { DRIFTGATE_DATABASE_URL: await databaseOn(postgres.url), DRIFTGATE_SECRET_KEY: SECRET_KEY };
  const namespace = await cluster.namespace();
  const replicas = [];
  for (const label of ["leader", "follower"]) {
    const server = await startServe({
      kubeconfig: cluster.kubeconfig,
      env,
      args: ["--gate-port", String(await freePort())],
    });
    onTestFinished(() => server.stop());
    const settings = {
      type: "gate",
      mode: "hold",
      failurePolicy: "Fail",
      namespaces: [namespace],
      kinds: ["ConfigMap"],
    };
    const rules = [{ paths: ["metadata.labels.via"], compare: "ignore" }];
    await server.api.call("PUT", "/sources/pair", { ...settings, rules });
    // In place of a Service, a label that the gate ignores chooses the replica.
    const manifest = await server.api.get("/sources/pair/gate-manifest");
    const webhooks = manifest.webhooks.map((webhook) => ({
      ...webhook,
      objectSelector: { matchLabels: { via: label } },
    }));
    onTestFinished(
      await applyGateManifest(cluster, { ...manifest, metadata: { name: `${namespace}-${label}` }, webhooks }),
    );
    replicas.push({ label, held: heldWrites(server.api) });
  }
  const createVia = ({ label }) =>
    cluster.admin.create({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { generateName: "part-", namespace, labels: { via: label } },
    });
  const burst = () => Promise.allSettled(Array.from({ length: 40 }, (_, index) => createVia(replicas[index % 2])));
  const admitted = async () => (await burst()).filter(({ status }) => status === "fulfilled").length;
  const [leader, follower] = replicas;

  expect(await admitted()).toBe(0);
  const [waiting, ...others] = await leader.held.all("pair");
  expect(others).toEqual([]);
  await follower.held.approve(waiting);
  expect(await admitted()).toBe(1);
  await follower.held.reaches(waiting, "applied");
  expect(await admitted()).toBe(0);

  // The leader's watch confirms what only the follower saw.
  const next = await follower.held.of(createVia(follower));
  await leader.held.approve(next);
  await createVia(follower);
  await leader.held.reaches(next, "applied");
  const { items } = await cluster.admin.send("GET", `/api/v1/namespaces/${namespace}/configmaps?labelSelector=via`);
  expect(items).toHaveLength(2);
}, 180_000);
