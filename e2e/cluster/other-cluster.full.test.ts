import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startConfigured } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { startReceiver } from "../support/receiver";
import { sharedCluster } from "../support/shared-cluster";
import { startTestCluster } from "../support/test-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const home = sharedCluster();
const AUTOMATIC = [{ name: "all", automatic: true, selfHeal: true, match: { sources: ["automatic"] } }];
const isIdentityCheck = ({ url }) => url.endsWith("/namespaces/kube-system");
let other;

beforeAll(async () => void (other = await startTestCluster({ controllers: false })), 120_000);
afterAll(() => other?.stop());

async function serve(kubeconfig, { dataDir, ...config } = {}) {
  const clusters = [{ name: "prod/eu", kubeconfig }];
  const server = await startConfigured({ clusters, ...config }, { dataDir, env: { HOOK_SECRET: "key" } });
  onTestFinished(() => server.stop());
  const { api } = server;
  const status = async () => (await api.get("/overview")).clusters[0];
  const stateOf = async ({ id }) => (await api.get(`/reconciliations/${id}`)).state;
  return {
    ...server,
    status,
    stateOf,
    untilState: (review, state) => until(`it to be ${state}`, async () => (await stateOf(review)) === state),
    untilUnconfirmed: () => until("the change to be noticed", async () => (await status()).unconfirmed),
    confirm: () => api.call("POST", "/clusters/prod%2Feu/confirm"),
    async decide(decision, name) {
      const { id, digest } = await api.reconciliation({ name });
      return api.call("POST", `/reconciliations/${id}/${decision}`, { digest, confirm: name });
    },
  };
}

async function namespaceInBoth() {
  const name = await home.namespace();
  await other.admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
  return name;
}

test("another cluster of the same name is sent nothing until an admin confirms it", async () => {
  const [dataDir, namespace, receiver] = [folderForTest(), await namespaceInBoth(), await startReceiver()];
  const onlyThere = await other.namespace("only-there");
  const first = await serve(home.kubeconfig, { dataDir, policies: AUTOMATIC });
  await first.api.push("automatic", [configMap("filled", {})], { namespace });
  await first.api.push("shop", [configMap("unwanted", {}), inNamespace(onlyThere, configMap("waits", {}))], {
    namespace,
  });
  // Its namespace is missing here, so the approved create waits.
  const [approved, rejected] = [await first.decide("approve", "waits"), await first.decide("reject", "unwanted")];
  await until("the automatic write", () => home.admin.get(inNamespace(namespace, configMap("filled"))));
  await first.stop();

  const proxy = await faultyProxy(other.kubeconfig);
  const hook = { name: "ops", type: "webhook", url: receiver.url, secret: { env: "HOOK_SECRET" } };
  const notifications = [{ ...hook, events: ["cluster-changed"], sources: ["shop"] }];
  const second = await serve(proxy.kubeconfigFor(), { dataDir, policies: AUTOMATIC, notifications });
  await until("the notification", () => receiver.requests.length > 0);
  expect(receiver.requests[0].json).toMatchObject({ cluster: "prod/eu", source: null });
  expect(await second.status()).toMatchObject({ unconfirmed: true, problem: receiver.requests[0].json.summary });
  expect([await second.stateOf(approved), await second.stateOf(rejected)]).toEqual(["pending", "rejected"]);
  await until("unknown objects", async () => (await second.api.object({ name: "filled" })).verdict === "unknown");
  expect(proxy.requests.filter((request) => !isIdentityCheck(request))).toEqual([]);

  await second.confirm();
  await until("the automatic write", () => other.admin.get(inNamespace(namespace, configMap("filled"))));
  await second.api.call("POST", "/sources/shop/refresh");
  expect(await second.stateOf(rejected)).toBe("rejected");
  expect((await second.api.reconciliation({ name: "waits" })).state).toBe("pending");
  expect(await other.audit.writes({ namespace: onlyThere })).toEqual([]);
  await until("the problem to go", async () => (await second.status()).problem === null);
  const { items } = await second.api.get("/audit?type=cluster-changed&type=cluster-confirmed");
  expect(items.map(({ type, by }) => `${type} ${by}`)).toEqual(["cluster-confirmed admin", "cluster-changed null"]);
  expect(receiver.requests).toHaveLength(1);
});

test("the same cluster at a new address keeps its decisions, and a batch asks who it is only now and then", async () => {
  const [dataDir, namespace] = [folderForTest(), await home.namespace()];
  const late = `${namespace}-late`;
  const first = await serve(home.kubeconfig, { dataDir });
  await first.api.push("shop", [configMap("unwanted", {}), inNamespace(late, configMap("waits", {}))], { namespace });
  const [approved, rejected] = [await first.decide("approve", "waits"), await first.decide("reject", "unwanted")];
  await first.stop();

  const proxy = await faultyProxy(home.kubeconfig);
  const second = await serve(proxy.kubeconfigFor(), { dataDir, policies: AUTOMATIC });
  await second.confirm();
  await home.admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: late } });
  await second.untilState(approved, "applied");
  expect(await second.stateOf(rejected)).toBe("rejected");
  expect(await second.status()).toEqual({ name: "prod/eu", problem: null });

  proxy.requests.length = 0;
  const startedAt = Date.now();
  const many = Array.from({ length: 100 }, (_, index) => configMap(`map-${index}`, {}));
  await second.api.push("automatic", many, { namespace });
  await until("the batch", async () => (await second.api.get("/sources/automatic")).counts["in-sync"] === 100);
  // One is due each second, however slow the machine is.
  expect(proxy.requests.filter(isIdentityCheck).length).toBeLessThan(30 + (Date.now() - startedAt) / 1000);
});

test("a cluster that is swapped behind a proxy, with no connection lost, gets no write", async () => {
  const [namespace, proxy] = [await namespaceInBoth(), await faultyProxy(home.kubeconfig)];
  const server = await serve(proxy.kubeconfigFor());
  await server.api.push("shop", [configMap("settings", {})], { namespace });

  proxy.leadTo(other.kubeconfig);
  const review = await server.decide("approve", "settings");
  await server.untilUnconfirmed();
  expect(await server.stateOf(review)).toBe("pending");

  proxy.leadTo(home.kubeconfig);
  await until("the known cluster to be recognised", async () => (await server.status()).problem === null);
  await server.decide("approve", "settings");
  await server.untilState(review, "applied");
  expect(await other.audit.writes({ namespace })).toEqual([]);
});

test("where kube-system is no longer readable, writes wait for an admin, and then go by the address", async () => {
  const [namespace, proxy] = [await home.namespace(), await faultyProxy(home.kubeconfig)];
  const server = await serve(proxy.kubeconfigFor());
  await server.api.push("shop", [configMap("settings", {})], { namespace });

  proxy.setFault((request, response) => isIdentityCheck(request) && answerStatus(response, 403, "Forbidden"));
  const review = await server.decide("approve", "settings");
  await server.untilUnconfirmed();
  expect(await server.stateOf(review)).toBe("approved");

  await server.confirm();
  expect(await server.stateOf(review)).toBe("pending");
  expect(await home.audit.writes({ namespace })).toEqual([]);
  await server.decide("approve", "settings");
  await server.untilState(review, "applied");
});

test("the right to read kube-system is seen to be back, even while there is nothing to send", async () => {
  const [namespace, proxy] = [await home.namespace(), await faultyProxy(home.kubeconfig)];
  const server = await serve(proxy.kubeconfigFor());
  await server.api.push("shop", [configMap("settings", {})], { namespace });
  await until("the watch", () => proxy.watching(namespace) === 1);

  proxy.setFault((request, response) => isIdentityCheck(request) && answerStatus(response, 403, "Forbidden"));
  proxy.dropWatches(namespace);
  await server.untilUnconfirmed();
  await until("the watch to open again", () => proxy.watching(namespace) === 1);
  proxy.setFault(null);
  await until("the notice to go", async () => (await server.status()).problem === null);
});

test("a recreate that was under way when etcd was wiped is not finished there", async () => {
  const frozen = (level) => inNamespace("default", configMap("frozen", { level }, { immutable: true }));
  await other.admin.apply(frozen("1"), { manager: "kubectl" });
  await other.admin.patch(frozen(), "merge", { metadata: { finalizers: ["example.com/hold"] } });
  const server = await serve(other.kubeconfig);
  await server.api.push("shop", [frozen("2")]);
  const review = await server.decide("approve", "frozen");
  await until("the delete", async () => (await other.admin.get(frozen())).metadata.deletionTimestamp);

  await other.restart(async () => rmSync(join(other.address.dir, "etcd"), { recursive: true }));
  await server.untilUnconfirmed();
  await server.confirm();
  await server.untilState(review, "superseded");
  expect(await server.api.reconciliation({ name: "frozen" })).toMatchObject({ state: "pending", verdict: "create" });
  expect(await other.admin.get(frozen())).toBeNull();
}, 120_000);
