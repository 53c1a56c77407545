import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { freePort } from "../../lib/sandbox/control-plane";
import { adminClient } from "../support/admin";
import { canariesIn, canary } from "../support/canary";
import { SECRET_KEY } from "../support/database";
import { startServe } from "../support/driftgate";
import { fightIn } from "../support/fights";
import { applyGateManifest, startGate } from "../support/gate";
import { databaseOn, startPostgres } from "../support/postgres";
import { signIn } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
const kinds = ["ConfigMap", "Secret", "Service", "Deployment.apps", "ReplicaSet.apps"];
const closers = [];
let namespace, gate, operator, user;

beforeAll(async () => {
  namespace = await cluster.namespace();
  const rights = [
    {
      apiGroups: ["", "apps"],
      resources: ["configmaps", "secrets", "services", "replicasets/scale"],
      verbs: ["get", "patch"],
    },
  ];
  const restricted = await cluster.restrictedUser(rights);
  [operator, user] = [adminClient(restricted.kubeconfig), restricted.user];
  gate = await startGate(
    cluster,
    { namespaces: [namespace], kinds, mode: "observe" },
    { args: ["--log-level", "debug"] },
  );
  closers.push(gate.stop);
});
afterAll(async () => {
  for (const close of closers.reverse()) await close();
});

const core = (kind, name, rest = {}, where = namespace) => ({
  apiVersion: "v1",
  kind,
  metadata: { name, namespace: where },
  ...rest,
});
const workloadOf = (app) => ({
  selector: { matchLabels: { app } },
  template: { metadata: { labels: { app } }, spec: { containers: [{ name: app, image: app }] } },
});
const total = ({ rate }) => rate.writes.reduce((sum, count) => sum + count);

test("an operator that keeps undoing the defaulter is in a fight, and rollouts and scaling are not", async () => {
  const service = core("Service", "naive", { spec: { ports: [{ port: 80 }] } });
  const { metadata } = await admin.create(service);
  const web = {
    ...{ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace } },
    spec: workloadOf("web"),
  };
  await admin.create(web);

  for (let turn = 0; turn < 12; turn++) {
    await operator.patch(service, "merge", { spec: service.spec });
    await admin.patch(web, "merge", {
      spec: { template: { metadata: { annotations: { version: String(turn % 2) } } } },
    });
    await admin.patch(web, "merge", { spec: { replicas: 2 + (turn % 2) } }, { manager: "hpa", subresource: "scale" });
    await sleep(500);
  }
  await until("every write", async () => total(await fightIn(gate.api, { namespace, name: "naive" })) >= 12);
  expect((await admin.get(service)).metadata.resourceVersion).toBe(metadata.resourceVersion);
  const { items } = await gate.api.get(`/fights?namespace=${namespace}`);
  expect(items).toMatchObject([{ type: "no-op", writers: [{ user }], fields: [], cure: { kind: "compare-properly" } }]);
  expect(total(items[0])).toBe(12);

  const { observed, likely } = await gate.api.get(`/fights/${items[0].id}`);
  const body = { observed, desired: likely.desired, operator: likely.manager };
  const { items: plans, loops } = await gate.api.call("POST", "/compare", body);
  expect(plans).toMatchObject([{ verdict: "in-sync" }]);
  expect(loops).toMatchObject([[{ cause: "defaults", paths: expect.arrayContaining(["spec.sessionAffinity"]) }]]);

  await admin.send("DELETE", `/api/v1/namespaces/${namespace}/services/naive`);
  expect(await gate.api.get(`/fights/${items[0].id}`)).toMatchObject({
    observed: null,
    problem: "It is no longer in the cluster.",
  });
});

test("an autoscaler that a deployer keeps resetting is named by its user", async () => {
  const set = {
    ...{ apiVersion: "apps/v1", kind: "ReplicaSet", metadata: { name: "reset", namespace } },
    spec: { ...workloadOf("reset"), replicas: 0 },
  };
  for (let round = 0; round < 4; round++) {
    await admin.apply(set, { manager: "helm" });
    await operator.patch(set, "merge", { spec: { replicas: round + 1 } }, { subresource: "scale" });
  }
  expect(await fightIn(gate.api, { namespace, name: "reset" })).toMatchObject({
    writers: [{ user }, { manager: "helm" }],
    fields: [{ path: "spec.replicas" }],
  });
});

test("what a watch and a gate both see is one fight, and no value of a Secret gets out", async () => {
  const secret = core("Secret", "db", { stringData: { password: canary("first") } });
  await admin.create(secret, { manager: "kubectl-create" });
  await gate.api.push("secrets", [secret]);
  async function rounds(count) {
    for (let round = 0; round < count; round++) {
      await operator.patch(secret, "merge", { stringData: { password: canary("rotated") } }, { manager: "rotator" });
      await admin.patch(secret, "merge", { stringData: { password: canary("synced") } }, { manager: "syncer" });
    }
  }
  const fights = async () => (await gate.api.get(`/fights?namespace=${namespace}&name=db`)).items;
  await rounds(4);
  await until("both views", async () => (await fights())[0]?.sources.length === 2 && total((await fights())[0]) >= 8);

  const writers = [{ manager: "rotator", user }, { manager: "syncer" }];
  const sides = writers.map((writer) => ({ writer, value: "<masked>" }));
  expect(await fights()).toMatchObject([{ writers, fields: [{ path: "data.password", sides }] }]);
  expect(total((await fights())[0])).toBe(8);

  const [headers, [{ id }]] = [await signIn(gate), await fights()];
  const paths = ["/fights", `/fights/${id}`, `/compare?fight=${id}`, `/api/v1/fights/${id}`];
  const pages = await Promise.all(paths.map(async (path) => (await fetch(gate.url + path, { headers })).text()));
  for (const page of pages) expect(page).toContain("data.password");
  expect((await gate.api.get(`/fights/${id}`)).observed).toContain("password: <masked>");
  const files = readdirSync(gate.dataDir, { recursive: true }).map((file) => join(gate.dataDir, file));
  const stored = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, "latin1"));
  expect([...pages, JSON.stringify(await fights()), gate.output(), ...stored].flatMap(canariesIn)).toEqual([]);
});

test("two replicas that each hear one of the writers find the fight together", async () => {
  const postgres = await startPostgres();
  closers.push(() => postgres.stop());
  const env = { DRIFTGATE_DATABASE_URL: await databaseOn(postgres.url), DRIFTGATE_SECRET_KEY: SECRET_KEY };
  const where = await cluster.namespace();
  const settings = { type: "gate", mode: "observe", failurePolicy: "Fail", namespaces: [where], kinds: ["ConfigMap"] };
  const replicas = [];
  for (const test of ["==", "!="]) {
    const replica = await startServe({ kubeconfig, env, args: ["--gate-port", String(await freePort())] });
    closers.push(replica.stop);
    replicas.push(replica);
    await replica.api.call("PUT", "/sources/shared", settings);
    const manifest = await replica.api.get("/sources/shared/gate-manifest");
    manifest.metadata.name += `-${replicas.length}`;
    const condition = { name: "half", expression: `request.userInfo.username ${test} "${user}"` };
    for (const webhook of manifest.webhooks) webhook.matchConditions = [...(webhook.matchConditions ?? []), condition];
    closers.push(await applyGateManifest(cluster, manifest));
  }

  const object = core("ConfigMap", "web", {}, where);
  await admin.create(object);
  for (let round = 0; round < 10; round++) {
    await operator.patch(object, "merge", { data: { level: "1" } });
    await admin.patch(object, "merge", { data: { level: null } });
  }
  for (const { api } of replicas) {
    await until("every write", async () => total(await fightIn(api, { namespace: where })) >= 20);
    const fight = await fightIn(api, { namespace: where });
    expect([total(fight), fight.writers.length, fight.fields[0].path]).toEqual([20, 2, "data.level"]);
  }
});
