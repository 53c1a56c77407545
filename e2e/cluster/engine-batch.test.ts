import { expect, test } from "vitest";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { faultyProxy } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const names = Array.from({ length: 40 }, (_, n) => `map-${n}`);
const maps = (colour) => names.map((name) => configMap(name, { colour }));

test("writes that share their commits are each checked, and each ends in its own way", async () => {
  const namespace = await cluster.namespace("batch");
  const placed = (object) => inNamespace(namespace, object);
  await Promise.all(maps("red").map((map) => cluster.admin.create(placed(map), { manager: "kubectl-create" })));
  const engine = await startTestEngine({
    kubeconfig: cluster.kubeconfig,
    namespace,
    intercept: (real) => ({
      async patch(ref, patch, options) {
        if (!options.dryRun && ref.name === "map-7")
          return { kind: "refused", code: 403, reason: "Forbidden", message: "Not this one", causes: [] };
        if (!options.dryRun && ref.name === "map-9")
          await cluster.admin.patch(placed(maps("red")[9]), "merge", { data: { colour: "green" } });
        return real.patch(ref, patch, options);
      },
    }),
  });
  await engine.push(maps("red"));
  await engine.push(maps("blue"));
  const pending = await engine.history({ state: ["pending"] });
  const asked = async () => cluster.audit.requests({ namespace });
  const before = (await asked()).length;

  await engine.approveAll(pending);
  const ended = await Promise.all(pending.map((each) => engine.outcome(each)));
  const others = ended.filter(({ state }) => state !== "applied").map(({ object, state }) => [object.name, state]);
  expect(Object.fromEntries(others)).toEqual({ "map-7": "failed", "map-9": "superseded" });

  const events = await until("the Events", async () => {
    const { items } = await cluster.admin.send("GET", `/api/v1/namespaces/${namespace}/events`);
    return items.length >= 38 && items;
  });
  expect(events).toHaveLength(38);
  const requests = (await asked()).slice(before);
  for (const {
    involvedObject: { name, uid },
  } of events) {
    expect((await cluster.admin.get(placed(configMap(name, {})))).metadata.uid).toBe(uid);
    const steps = requests
      .filter((request) => request.name === name)
      .map(({ verb, dryRun }) => (dryRun ? "dry run" : verb));
    expect(steps).toEqual(["dry run", "patch"]);
  }
  const lastWrite = requests.findLastIndex(({ verb, dryRun }) => verb === "patch" && !dryRun);
  expect(requests.findIndex(({ resource }) => resource === "events")).toBeGreaterThan(lastWrite);
});

test.each([
  ["edited", "superseded", (live) => cluster.admin.patch(live, "merge", { data: { colour: "green" } })],
  ["brought into sync", "resolved", (live) => cluster.admin.patch(live, "merge", { data: { colour: "blue" } })],
  ["created anew", "superseded", (live) => cluster.admin.delete(live).then(() => cluster.admin.create(live))],
])("an object that was %s behind a frozen watch is not written", async (_, state, change) => {
  const namespace = await cluster.namespace("behind");
  const live = inNamespace(namespace, configMap("it", { colour: "red" }));
  await cluster.admin.create(live, { manager: "kubectl-create" });
  const proxy = await faultyProxy(cluster.kubeconfig);
  const engine = await startTestEngine({ kubeconfig: proxy.kubeconfigFor(), namespace });
  await engine.push([configMap("it", { colour: "blue" })]);
  const pending = await engine.open("it");
  await until("the watch", () => proxy.holdWatches("configmaps").length > 0);

  await change(live);
  await engine.decide("approve", pending);
  expect(await engine.outcome(pending)).toMatchObject({ state });
  expect(await cluster.audit.writes({ namespace })).toEqual([]);
});
