import { expect, onTestFinished, test } from "vitest";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { openEvents, signIn } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();

async function serveThroughProxy() {
  const [proxy, namespace] = [await faultyProxy(cluster.kubeconfig), await cluster.namespace()];
  const server = await startServe({ kubeconfig: proxy.kubeconfigFor() });
  onTestFinished(() => server.stop());
  return { proxy, namespace, server, ready: async () => (await fetch(`${server.url}/readyz`)).status };
}

const isRealCreate = ({ method, url }) => method === "POST" && url.includes("/configmaps") && !url.includes("dryRun");

test("metrics follow plans, writes and watches, and an outage does not make the server unready", async () => {
  const { proxy, namespace, server, ready } = await serveThroughProxy();
  const headers = { authorization: `Bearer ${server.token}` };
  async function scrape() {
    const text = await (await fetch(`${server.url}/metrics`, { headers })).text();
    expect(text).not.toContain(namespace);
    const samples = [...text.matchAll(/^driftgate_(\w+)\{cluster="proxy"(?:,\w+="(.+)")?\} (.+)$/gm)];
    return Object.fromEntries(samples.map(([, name, label, value]) => [label ? `${name} ${label}` : name, +value]));
  }
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
  const asViewer = async (scope) => {
    const { token } = await server.api.call("POST", "/tokens", { name: "prometheus", role: "viewer", ...scope });
    return fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
  };
  expect((await asViewer({ namespaces: [namespace] })).status).toBe(403);
  expect((await asViewer({})).headers.get("content-type")).toContain("text/plain; version=0.0.4");
  expect(await scrape()).toMatchObject({ oldest_pending_age_seconds: 0, "writes_total applied": 0, engine_up: 1 });

  await server.api.push(
    "shop",
    ["a", "b", "c"].map((name) => configMap(name, {})),
    { namespace },
  );
  await server.api.approve(await server.api.reconciliation({ name: "a" }));
  proxy.setFault((request, response) => isRealCreate(request) && answerStatus(response, 422, "No"));
  await server.api.approve(await server.api.reconciliation({ name: "b" }));
  const healthy = await scrape();
  expect(healthy).toMatchObject({
    "objects in-sync": 1,
    "objects create": 2,
    "reconciliations pending": 1,
    "reconciliations failed": 1,
    "queue_depth write": 0,
    "writes_total applied": 1,
    "writes_total failed": 1,
    "watches broken": 0,
    cluster_reachable: 1,
  });
  expect(healthy["watches open"]).toBeGreaterThan(0);
  expect(healthy.oldest_pending_age_seconds).toBeGreaterThan(0);

  const { id, digest } = await server.api.reconciliation({ name: "c" });
  proxy.setFault((_, response) => response.destroy());
  for (const { response } of proxy.holdWatches("configmaps")) response.destroy();
  await server.api.call("POST", `/reconciliations/${id}/approve`, { digest });
  await until("the outage to show", async () => {
    const now = await scrape();
    return now.cluster_reachable === 0 && now["watches broken"] > 0 && now["writes_total deferred"] > 0;
  });
  expect(await scrape()).toMatchObject({ "queue_depth write": 1 });
  expect(await ready()).toBe(200);
});

test("SIGTERM ends event streams and readiness, lets a write in flight finish, and all output is JSON", async () => {
  const { proxy, namespace, server, ready } = await serveThroughProxy();
  await server.api.push("shop", [configMap("a", {})], { namespace });
  const { id, digest } = await server.api.reconciliation({ name: "a" });
  const events = await openEvents(server, await signIn(server));
  let release;
  proxy.setFault((request) => isRealCreate(request) && new Promise((resolve) => (release = resolve)));
  await server.api.call("POST", `/reconciliations/${id}/approve`, { digest });
  await until("the write to be on its way", () => release);

  server.child.kill("SIGTERM");
  await events.ended;
  expect(await ready()).toBe(503);
  release(false);
  expect(await server.exited).toBe(0);

  expect(await cluster.admin.get(inNamespace(namespace, configMap("a", {})))).toBeTruthy();
  const lines = server
    .output()
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines.slice(-3).map(({ msg }) => msg)).toEqual(["Stopping", "Applied", "Stopped"]);
  for (const { level, time } of lines) expect([level, time]).toEqual(["info", new Date(time).toISOString()]);
});
