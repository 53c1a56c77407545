import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startConfigured, startServe } from "../support/driftgate";
import { configMap } from "../support/engine";
import { relayTo } from "../support/relay";
import { sharedCluster } from "../support/shared-cluster";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { startTestCluster } from "../support/test-cluster";
import { until } from "../support/until";

const east = sharedCluster();
const dir = temporaryFolder();
let west;
beforeAll(async () => void (west = await startTestCluster()));
afterAll(() => west.stop().then(() => removeFolder(dir)));

const read = (file) => JSON.parse(readFileSync(file, "utf8"));

/** A kubeconfig in which the context, its cluster and its user all have this name. */
function kubeconfigNamed(name, { kubeconfig }, server?) {
  const { clusters, users } = read(kubeconfig);
  const config = {
    clusters: [{ name, cluster: { ...clusters[0].cluster, ...(server && { server }) } }],
    users: [{ ...users[0], name }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  };
  writeFileSync(join(dir, name), JSON.stringify(config));
  return join(dir, name);
}

const declared = (name, cluster, server?) => ({
  name,
  context: name,
  kubeconfig: kubeconfigNamed(name, cluster, server),
});

async function started(starting) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

async function namespaceOnBoth() {
  const name = await east.namespace();
  await west.admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
  return name;
}

const problems = async (api) =>
  Object.fromEntries((await api.get("/overview")).clusters.map(({ name, problem }) => [name, problem]));

test("two contexts of a merged KUBECONFIG each get their own writes, and a source moves without its approvals", async () => {
  const namespace = await namespaceOnBoth();
  const KUBECONFIG = [kubeconfigNamed("east", east), kubeconfigNamed("west", west)].join(delimiter);
  const { api } = await started(startServe({ args: ["--context", "east", "--context", "west"], env: { KUBECONFIG } }));
  const written = async (cluster) => (await cluster.audit.writes({ namespace })).length;

  for (const [cluster, detail] of [
    [undefined, 'Say which `cluster`. This server has "east" and "west".'],
    ["north", 'There is no cluster named "north". This server has "east" and "west".'],
  ]) {
    const refused = await api.request("PUT", "/sources/lost", { type: "push", cluster });
    expect(refused).toMatchObject({ status: 400, body: { detail } });
  }

  // The same object on two clusters is no second claim.
  for (const cluster of ["east", "west"])
    await api.push(cluster, [configMap("a", { cluster })], { cluster, namespace });
  expect(await api.approve(await api.reconciliation({ source: "west" }))).toMatchObject({ state: "applied" });
  expect([await written(east), await written(west)]).toEqual([0, 1]);
  expect(await api.object({ source: "east" })).toMatchObject({ cluster: "east", verdict: "create" });

  // Its namespace is only on the other cluster, so this approval waits.
  const onlyWest = await west.namespace();
  await api.push("moving", [configMap("b", {})], { cluster: "east", namespace: onlyWest });
  const { id, digest } = await api.reconciliation({ source: "moving" });
  await api.call("POST", `/reconciliations/${id}/approve`, { digest });
  await api.call("PUT", "/sources/moving", { type: "push", cluster: "west", namespace: onlyWest });
  expect((await api.get(`/reconciliations/${id}`)).state).toBe("withdrawn");
  expect(await api.reconciliation({ source: "moving" })).toMatchObject({
    state: "pending",
    object: { cluster: "west" },
  });

  // With no cluster named it stays where it is. What it wrote is never pruned from a cluster that it leaves.
  expect((await api.call("PUT", "/sources/west", { type: "push", namespace, prune: true })).cluster).toBe("west");
  await api.call("DELETE", "/sources/east");
  await api.call("PUT", "/sources/west", { type: "push", cluster: "east", namespace, prune: true });
  expect(await api.object({ source: "west" })).toMatchObject({ cluster: "east", verdict: "create" });
  await api.push("successor", [configMap("a", { cluster: "west" })], { cluster: "west", namespace });
  expect((await api.object({ source: "successor" })).verdict).toBe("in-sync");
  expect([await written(east), await written(west), await west.audit.writes({ namespace: onlyWest })]).toEqual([
    0,
    1,
    [],
  ]);
});

test("clusters that hang or refuse hold up neither the start nor another cluster, and are named until they are back", async () => {
  const namespace = await namespaceOnBoth();
  const address = read(west.kubeconfig).clusters[0].cluster.server;
  const [hanging, refusing] = [await relayTo(address), await relayTo(address)];
  hanging.freeze();
  refusing.refuse();
  const clusters = [
    declared("hanging", west, hanging.url),
    declared("refusing", west, refusing.url),
    declared("east", east),
  ];
  const { api } = await started(startConfigured({ clusters }));

  let answered = false;
  const stuck = api
    .push("stuck", [configMap("a", {})], { cluster: "hanging", namespace })
    .finally(() => (answered = true));
  expect((await api.push("down", [configMap("a", {})], { cluster: "refusing", namespace })).counts.unknown).toBe(1);
  await api.push("fine", [configMap("a", {})], { cluster: "east", namespace });
  expect((await api.approve(await api.reconciliation({ source: "fine" }))).state).toBe("applied");
  expect(answered).toBe(false);

  await until("the hang to be noticed", async () => (await problems(api)).hanging);
  const unusable = expect.stringContaining("Cannot use the API server");
  expect(await problems(api)).toEqual({ hanging: unusable, refusing: unusable, east: null });

  for (const relay of [hanging, refusing]) relay.mend();
  await stuck;
  for (const source of ["stuck", "down"]) expect((await api.reconciliation({ source })).verdict).toBe("create");
  await until("no problem", async () => Object.values(await problems(api)).every((problem) => problem === null));
});

test("the sources of a cluster that is no longer configured are unknown, until they are moved or deleted", async () => {
  const [namespace, dataDir] = [await namespaceOnBoth(), join(dir, "data")];
  const first = await startConfigured({ clusters: [declared("west", west)] }, { dataDir });
  for (const name of ["kept", "dropped"]) await first.api.push(name, [configMap(name, {})], { namespace });
  const { id, digest } = await first.api.reconciliation({ source: "kept" });
  await first.stop();

  const { api } = await started(startConfigured({ clusters: [declared("east", east)] }, { dataDir }));
  await api.request("POST", `/reconciliations/${id}/approve`, { digest });
  expect((await api.call("POST", "/sources/kept/refresh")).counts.unknown).toBe(1);
  expect(await problems(api)).toEqual({
    east: null,
    west: expect.stringContaining("not in this server's configuration"),
  });
  expect((await api.request("PUT", "/sources/kept", { type: "push", namespace })).status).toBe(400);

  await api.call("PUT", "/sources/kept", { type: "push", cluster: "east", namespace });
  await api.call("DELETE", "/sources/dropped");
  expect((await api.get(`/reconciliations/${id}`)).state).toBe("withdrawn");
  expect((await api.reconciliation({ source: "kept" })).state).toBe("pending");
  expect(await problems(api)).toEqual({ east: null });
  for (const cluster of [east, west]) expect(await cluster.audit.writes({ namespace })).toEqual([]);
});
