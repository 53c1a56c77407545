import { createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startConfigured } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { startReceiver } from "../support/receiver";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";
import { startWebhook } from "../support/webhook";

const cluster = sharedCluster();
const hook = (name, { url }, more) => ({ name, type: "webhook", url, secret: { env: "HOOK_SECRET" }, ...more });
const received = ({ requests }, count) => until(`${count} notifications`, () => requests.length >= count && requests);

async function serve(config, { env, dataDir } = {}) {
  const clusters = [{ name: "prod", kubeconfig: cluster.kubeconfig }];
  const server = await startConfigured({ clusters, ...config }, { env: { HOOK_SECRET: "key", ...env }, dataDir });
  onTestFinished(() => server.stop());
  return server;
}

test("a revision is one signed message with its link, and drift and a failed write each another", async () => {
  const namespace = await cluster.namespace();
  const [generic, slack] = [await startReceiver(), await startReceiver()];
  const { api } = await serve(
    {
      notifications: [
        hook("ci", generic),
        { name: "chat", type: "slack", url: { env: "SLACK" }, events: ["revision"] },
      ],
    },
    { env: { SLACK: slack.url } },
  );
  const many = Array.from({ length: 150 }, (_, index) => configMap(`map-${index}`, { level: "1" }));
  const { url } = await api.push("shop", many, { namespace });
  const [{ json, headers, body }] = await received(generic, 1);
  expect(json).toMatchObject({ event: "revision", cluster: "prod", source: "shop", url });
  expect(json.summary).toBe("A new revision has 150 changes to review.");
  const signed = `${headers["driftgate-delivery"]}.${headers["driftgate-timestamp"]}.${body}`;
  expect(headers["driftgate-signature"]).toBe(`sha256=${createHmac("sha256", "key").update(signed).digest("hex")}`);
  expect((await received(slack, 1))[0].json.text).toContain(`<${url}|`);

  await api.push("shop", many, { namespace });
  await api.approve(await api.reconciliation({ name: "map-0" }));
  await cluster.admin.apply(inNamespace(namespace, configMap("map-0", { level: "2" })));
  const drift = await api.reconciliation({ name: "map-0" });
  expect((await received(generic, 2))[1].json.url).toContain(`/reconciliations/${drift.id}`);

  await api.push("other", [configMap("refused", {})], { namespace });
  await received(generic, 3);
  const denier = await startWebhook(cluster, {
    namespace,
    handle: ({ dryRun }) => (dryRun ? undefined : { deny: "No" }),
  });
  onTestFinished(() => denier.stop());
  await api.approve(await api.reconciliation({ name: "refused" }));
  await received(generic, 4);
  expect(generic.requests.map(({ json }) => json.event)).toEqual(["revision", "drift", "revision", "write-failed"]);
  expect(await received(slack, 2)).toHaveLength(2);

  await api.push("other", [{ apiVersion: "v1", kind: "List", items: [] }], { namespace });
  const empty = "This revision holds no objects.";
  await until("news of the empty revision", () => generic.requests.some(({ json }) => json.summary === empty));
});

test("a message names the commit that a push stated", async () => {
  const [generic, slack] = [await startReceiver(), await startReceiver()];
  const notifications = [hook("ci", generic), { name: "chat", type: "slack", url: { env: "SLACK" } }];
  const { api } = await serve({ notifications }, { env: { SLACK: slack.url } });
  await api.call("PUT", "/sources/shop", { type: "push", namespace: await cluster.namespace() });
  await api.call("PUT", "/sources/shop/manifests?commit=0123456789&subject=Grow", configMap("a", {}));
  expect((await received(generic, 1))[0].json.revision.commit).toMatchObject({ hash: "0123456789", subject: "Grow" });
  expect((await received(slack, 1))[0].body).toContain("0123456 Grow (pushed by ");
});

test("a message outlasts failures and a restart, follows no redirect, and waits for no other destination", async () => {
  const namespace = await cluster.namespace();
  let isUp = false;
  const elsewhere = await startReceiver();
  const flaky = await startReceiver((count) =>
    isUp ? undefined : count === 1 ? [307, { location: elsewhere.url }] : [503],
  );
  const hanging = await startReceiver(() => new Promise(() => undefined));
  const config = { notifications: [hook("hanging", hanging), hook("flaky", { url: { env: "FLAKY" } })] };
  const options = { dataDir: folderForTest(), env: { FLAKY: `${flaky.url}/private-path` } };

  const first = await serve(config, options);
  await first.api.push("shop", [configMap("settings", {})], { namespace });
  await received(flaky, 2);
  expect(await first.stop()).toBe(0);
  expect(first.output()).toContain("It answered 307.");
  expect(first.output()).not.toContain("private-path");

  const failures = flaky.requests.length;
  isUp = true;
  const second = await serve(config, options);
  await received(flaky, failures + 1);
  await second.api.push("shop", [configMap("settings", { level: "2" })], { namespace });
  const ids = (await received(flaky, failures + 2)).map(({ headers }) => headers["driftgate-delivery"]);
  expect(ids.map((id) => id === ids[0])).toEqual([...Array(failures + 1).fill(true), false]);
  expect(elsewhere.requests).toEqual([]);
});

test("an observed source tells of drift and of a broken file, to the destinations that ask for it", async () => {
  const namespace = await cluster.namespace();
  const path = folderForTest();
  const settings = (level) => inNamespace(namespace, configMap("settings", { level }));
  writeFileSync(join(path, "settings.json"), JSON.stringify(settings("1")));
  await cluster.admin.apply(settings("1"));
  const [wanting, other] = [await startReceiver(), await startReceiver()];
  const { api } = await serve({
    sources: [{ name: "shop", type: "directory", path, mode: "observe" }],
    notifications: [hook("other", other, { sources: ["other"] }), hook("shop", wanting, { clusters: ["prod"] })],
  });
  await until("the source to be in sync", async () => (await api.get("/sources/shop")).counts["in-sync"] === 1);

  writeFileSync(join(path, "settings.json"), "{");
  expect((await received(wanting, 1))[0].json.event).toBe("source-failed");
  await cluster.admin.apply(settings("2"));
  expect((await received(wanting, 2))[1].json).toMatchObject({
    event: "drift",
    summary: "Drift: 1 object out of sync.",
  });
  writeFileSync(join(path, "settings.json"), JSON.stringify(settings("1")));
  expect((await received(wanting, 3))[2].json).toMatchObject({ event: "closed", summary: "Its manifests load again." });
  expect(other.requests).toEqual([]);
});

test.each([
  ["observe", "put back in the cluster"],
  ["apply", "put back by an approved write"],
])("in %s mode, drift is told with names and no value, and so is its end", async (mode, ending) => {
  const namespace = await cluster.namespace();
  const [generic, slack] = [await startReceiver(), await startReceiver()];
  const chat = { name: "chat", type: "slack", url: { env: "SLACK" }, events: ["drift"] };
  const { api } = await serve({ notifications: [hook("ci", generic), chat] }, { env: { SLACK: slack.url } });
  const spec = { selector: { app: "web" }, ports: [{ port: 80 }] };
  const web = { apiVersion: "v1", kind: "Service", metadata: { name: "web", namespace }, spec };
  await cluster.admin.apply(web, { manager: "helm" });
  await api.push("shop", [web], { namespace, mode });
  await cluster.admin.patch(web, "merge", { spec: { selector: { app: "hotfix" } } }, { manager: "kubectl-edit" });

  const [{ json: told }] = await until("drift", () => {
    const drift = generic.requests.filter(({ json }) => json.event === "drift");
    return drift.length > 0 && drift;
  });
  expect(told).toMatchObject({ objectCount: 1, worstImpact: "Service selects other pods" });
  expect(told.objects).toMatchObject([{ object: `Service ${namespace}/web`, writers: ["kubectl-edit"] }]);
  expect((await received(slack, 1))[0].json.text).toMatch(/\/web: spec\.selector.*, by kubectl-edit/);

  if (mode === "observe") await cluster.admin.apply(web, { manager: "helm" });
  else await api.approve(await api.reconciliation({ name: "web" }));
  expect((await received(slack, 2))[1].json.text).toContain(`The drift is settled: 1 object ${ending}.`);
  await until("the follow-up", () => generic.requests.some(({ json }) => json.closes?.id === told.id));
  expect(JSON.stringify([generic.requests, slack.requests])).not.toContain("hotfix");
});
