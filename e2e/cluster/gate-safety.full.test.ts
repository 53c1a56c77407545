import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { freePort } from "../../lib/sandbox/control-plane";
import { startServe } from "../support/driftgate";
import { applyGateManifest, installGate } from "../support/gate";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { startTestCluster } from "../support/test-cluster";
import { until } from "../support/until";

const KINDS = ["ConfigMap", "Secret", "ServiceAccount", "Pod", "Deployment.apps", "ReplicaSet.apps"];
const ANY_STATE = "state=pending&state=superseded";
const dataDir = temporaryFolder();

// A control plane of its own, since the last test removes every gate.
let cluster, server, args;
const serve = async () => (server = await startServe({ kubeconfig: cluster.kubeconfig, dataDir, args }));
beforeAll(async () => {
  cluster = await startTestCluster();
  args = ["--gate-port", String(await freePort())];
  await serve();
});
afterAll(async () => {
  await server?.stop();
  await cluster?.stop();
  removeFolder(dataDir);
});

const configMap = (namespace, name, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { namespace, name, ...metadata },
});
const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  ownerReferences: [{ apiVersion, kind, name, uid, blockOwnerDeletion: true }],
});
const gone = (object) => until(`${object.metadata.name} to go`, async () => !(await cluster.admin.get(object)));
const gate = (namespace, settings = {}) =>
  installGate(cluster, server, { namespaces: [namespace], kinds: KINDS, ...settings });

async function stopUntilTestEnds() {
  await server.stop("SIGKILL");
  onTestFinished(serve);
}

/** Sends 100 writes a second for three seconds, without waiting for answers, and gives the statuses that came back. */
async function storm(write) {
  const answers = [];
  for (let n = 0; n < 300; n++) {
    answers.push(
      write(n).then(
        () => 200,
        ({ status }) => status,
      ),
    );
    await sleep(10);
  }
  return [...new Set(await Promise.all(answers))];
}

test("100 retries a second make one reconciliation and store nothing more, and tries that differ are bounded", async () => {
  const { admin } = cluster;
  const namespace = await cluster.namespace();
  const settings = await admin.create(configMap(namespace, "settings"));
  const { source, manifest } = await gate(namespace);
  // This counts what is stored. On a busy machine, the usual 5 s would make it a test of speed.
  await applyGateManifest(cluster, { ...manifest, webhooks: [{ ...manifest.webhooks[0], timeoutSeconds: 30 }] });
  const write = (level) => admin.patch(settings, "merge", { data: { level: String(level) } });
  const opened = async () => (await server.api.get(`/reconciliations?source=${source}&${ANY_STATE}`)).items;
  const bytes = () => readdirSync(dataDir).reduce((sum, name) => sum + statSync(join(dataDir, name)).size, 0);

  expect(await storm(() => write("same"))).toEqual([403]);
  expect(await opened()).toHaveLength(1);
  const [before, audit] = [bytes(), await server.api.get("/audit")];
  expect(await storm(() => write("same"))).toEqual([403]);
  expect([bytes(), await server.api.get("/audit")]).toEqual([before, audit]);

  expect(await storm(write)).toEqual([403]);
  const states = (await opened()).map(({ state }) => state);
  expect(states.filter((state) => state !== "superseded")).toEqual(["pending"]);
  expect(states.length).toBeLessThan(10);
});

describe.for(["holding", "down"])("with the failure policy Fail, while Driftgate is %s", (state) => {
  const refusal = state === "down" ? "failed calling webhook" : "denied the request";

  test("a namespace is deleted, and dependents are collected and orphaned", async ({ skip }) => {
    skip(!cluster.hasControllers);
    const { admin, kubectl } = cluster;
    const namespace = await cluster.namespace();
    const dependents = {};
    for (const name of ["background", "foreground", "orphan"]) {
      // Of a kind that is not gated, so that its deletion needs no approval.
      await kubectl(["create", "service", "externalname", name, "--external-name=example.com", "-n", namespace]);
      const owner = await admin.get({ apiVersion: "v1", kind: "Service", metadata: { namespace, name } });
      dependents[name] = await admin.create(configMap(namespace, name, ownedBy(owner)));
    }
    const grandchild = await admin.create(configMap(namespace, "grandchild", ownedBy(dependents.foreground)));
    const finalized = await admin.create(configMap(namespace, "finalized", { finalizers: ["example.com/cleanup"] }));
    await kubectl(["create", "deployment", "web", "--image=web", "--replicas=2", "-n", namespace]);
    await until("pods", async () => (await admin.send("GET", `/api/v1/namespaces/${namespace}/pods`)).items[1]);
    await gate(namespace);
    if (state === "down") await stopUntilTestEnds();
    await expect(admin.delete(finalized)).rejects.toThrow(refusal);

    for (const name of Object.keys(dependents))
      await kubectl(["delete", "service", name, `--cascade=${name}`, "--timeout=50s", "-n", namespace]);
    for (const object of [dependents.background, dependents.foreground, grandchild]) await gone(object);
    expect((await admin.get(dependents.orphan)).metadata.ownerReferences).toBeUndefined();

    const whole = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } };
    await admin.delete(whole);
    await until("the finalizer's turn", async () => (await admin.get(finalized)).metadata.deletionTimestamp);
    await admin.patch(finalized, "merge", { metadata: { finalizers: null } });
    await gone(whole);
  });
});

test("where all controllers are one user, only its cleaning up is exempt", async () => {
  const { admin, kubectl } = cluster;
  const namespace = await cluster.namespace();
  const owner = await admin.create(configMap(namespace, "owner"));
  const [collected] = await Promise.all(
    ["collected", "orphaned"].map((name) => admin.create(configMap(namespace, name, ownedBy(owner)))),
  );
  await gate(namespace);
  await stopUntilTestEnds();
  const as = (user) => (args, body) => kubectl([...args, `--as=${user}`, "--as-group=system:masters"], body);
  const [manager, other] = [as("system:kube-controller-manager"), as("someone")];
  const path = `/api/v1/namespaces/${namespace}/configmaps`;
  const byUid = JSON.stringify({ preconditions: { uid: collected.metadata.uid } });
  const patch = (body) => [
    "patch",
    "configmap",
    "orphaned",
    "-n",
    namespace,
    "--type=merge",
    "-p",
    JSON.stringify(body),
  ];

  for (const args of [["delete", "--raw", `${path}/collected`], patch({ data: { level: "2" } })])
    await expect(manager(args)).rejects.toThrow("failed calling webhook");
  for (const [args, body] of [
    [["delete", "--raw", `${path}/collected`, "-f", "-"], byUid],
    [patch({ metadata: { ownerReferences: null } })],
    [["delete", "--raw", path]],
  ]) {
    await expect(other(args, body)).rejects.toThrow("failed calling webhook");
    await manager(args, body);
  }
  expect((await admin.send("GET", path)).items).toEqual([]);
});

test("while Driftgate is down the failure policy decides, and the same configuration works once it is back", async () => {
  const [strict, lenient] = [await cluster.namespace(), await cluster.namespace()];
  await gate(strict, { failurePolicy: "Fail" });
  await gate(lenient, { failurePolicy: "Ignore" });
  expect(await server.stop()).toBe(0);
  await expect(cluster.admin.create(configMap(strict, "first"))).rejects.toThrow("failed calling webhook");
  await cluster.admin.create(configMap(lenient, "first"));

  await serve();
  for (const namespace of [strict, lenient])
    await expect(cluster.admin.create(configMap(namespace, "second"))).rejects.toThrow("denied the request");
});

test("the documented command removes every gate, with Driftgate down", async () => {
  const namespace = await cluster.namespace();
  await gate(namespace);
  await server.stop();
  const write = () => cluster.admin.create(configMap(namespace, "settings"));
  await expect(write()).rejects.toThrow("failed calling webhook");

  const [, command] = /^kubectl (delete .*)$/m.exec(
    readFileSync(new URL("../../docs/guides/gate.md", import.meta.url), "utf8"),
  );
  await cluster.kubectl(command.split(" "));
  await until("a write to pass", () => write().catch(() => false));
  expect(await cluster.kubectl(["get", "validatingwebhookconfigurations", "-o", "name"])).toBe("");
});
