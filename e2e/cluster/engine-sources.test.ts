import { expect, test } from "vitest";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;

async function start() {
  const namespace = await cluster.namespace();
  return { namespace, gate: await startTestEngine({ kubeconfig, namespace }) };
}

test("the same content again, in any order, makes no revision and no request", async () => {
  const { gate, namespace } = await start();
  const [a, b] = [configMap("a", {}), configMap("b", {})];
  const first = await gate.push([a, b]);
  const dryRuns = await audit.requests({ namespace, dryRun: true });

  expect(await gate.push([b, a])).toEqual(first);
  expect(await audit.requests({ namespace, dryRun: true })).toEqual(dryRuns);
  const { revisionId } = await gate.push([a, configMap("b", { more: "1" })]);
  expect(revisionId).not.toBe(first.revisionId);
  expect(await gate.rows()).toMatchObject([{ revisionId }, { revisionId }]);
});

test("a duplicate is refused with both origins, and changes nothing", async () => {
  const { gate, namespace } = await start();
  await gate.push([configMap("a", {})]);
  const before = await gate.rows();
  const push = gate.push([configMap("b", {}), inNamespace(namespace, configMap("b", {}))]);
  await expect(push).rejects.toMatchObject({
    problem: { code: "invalid-manifest", detail: expect.stringMatching(/line.*duplicate.*line/) },
  });
  expect(await gate.rows()).toEqual(before);
});

test.each(["a\0b", "a\ud800"])("refuses the name %j, which would be stored as another", async (name) => {
  const { gate } = await start();
  await expect(gate.push([configMap(name, {})])).rejects.toMatchObject({
    problem: { code: "invalid-manifest", line: 1 },
  });
});

test("concurrent pushes take turns, and each answers for its own revision", async () => {
  const { gate } = await start();
  const pushes = [3, 1, 2].map((count) =>
    gate.push(Array.from({ length: count }, (_, n) => configMap(`c${count}-${n}`, {}))),
  );
  expect((await Promise.all(pushes)).map(({ counts }) => counts.create)).toEqual([3, 1, 2]);
  expect((await gate.rows()).map(({ name }) => name)).toEqual(["c2-0", "c2-1"]);
});

test("asks for a namespace where one is needed, and drops one where it is not", async () => {
  const { gate, namespace } = await start();
  await gate.put("app", {});
  const role = {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRole",
    metadata: { name: namespace, namespace },
  };
  await gate.push([configMap("a", {}), role]);
  expect(await gate.object("a")).toMatchObject({
    verdict: "invalid",
    summary: expect.stringContaining("needs a namespace"),
  });
  expect(await gate.object(namespace)).toMatchObject({ verdict: "create", namespace: null });

  await gate.put("app", { namespace });
  expect(await gate.rows({ name: "a" })).toMatchObject([{ verdict: "create", namespace }]);
});

test("new rules plan the source again", async () => {
  const { gate, namespace } = await start();
  await admin.apply(inNamespace(namespace, configMap("a", { level: "1" })), { manager: "kubectl" });
  await gate.push([configMap("a", { level: "2" })]);
  const { counts } = await gate.put("app", { namespace, rules: [{ compare: "ignore", paths: ["data.level"] }] });
  expect(counts).toMatchObject({ "in-sync": 1, update: 0 });
  expect(await gate.history()).toMatchObject([{ state: "resolved" }]);
});

test("a second claim is invalid until the first source lets go", async () => {
  const { gate, namespace } = await start();
  await gate.push([configMap("a", {}), configMap("b", {})]);
  await gate.put("another", { namespace });
  await gate.push([configMap("a", {}), configMap("b", {})], "another");
  await gate.stop();

  const next = await startTestEngine({ kubeconfig, dataDir: gate.dataDir });
  await next.sources.refresh("another");
  expect(await next.object("a", "another")).toMatchObject({
    verdict: "invalid",
    summary: expect.stringContaining('"app"'),
  });
  await next.push([configMap("b", {})]);
  expect(await next.rows({ source: "another" })).toMatchObject([{ verdict: "create" }, { verdict: "invalid" }]);
  await next.sources.delete("app", "tester");
  expect(await next.rows()).toMatchObject([{ verdict: "create" }, { verdict: "create" }]);
  expect(await next.history({ source: "app" })).toMatchObject([{ state: "withdrawn" }, { state: "withdrawn" }]);
});

test("stopping answers a push that is still being planned, and the next start plans it", async () => {
  let asked = false;
  const intercept = () => ({ create: () => new Promise(() => (asked = true)) });
  const gate = await startTestEngine({ kubeconfig, namespace: await cluster.namespace(), intercept });
  const answer = gate.push([configMap("a", {})]).catch((error) => error);
  await until("the dry run", () => asked);
  await gate.stop();
  expect(await answer).toMatchObject({ problem: { code: "unavailable" } });

  const next = await startTestEngine({ kubeconfig, dataDir: gate.dataDir });
  await next.untilObject("a", ({ verdict }) => verdict === "create");
});

test("refuses settings that it would not honour", async () => {
  const { gate } = await start();
  await expect(gate.put("app", { cluster: "elsewhere" })).rejects.toThrow("no cluster named");
  await expect(gate.put("app", { namespace: "Not/A/Name" })).rejects.toThrow("lower-case");
  await expect(gate.push([], "absent")).rejects.toMatchObject({ problem: { code: "not-found" } });
});
