import { expect, test } from "vitest";
import { getRevision } from "../../lib/review/read";
import { listHistory } from "../../lib/store/history";
import { configMap, inNamespace, startTestEngine, widget, widgetCrd } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;
const [a, b, c] = ["a", "b", "c"].map((name) => configMap(name, { key: "1" }));

/** A pruning source, in sync with these objects. */
async function start(objects, options = {}) {
  const namespace = await cluster.namespace();
  const gate = await startTestEngine({ kubeconfig, ...options });
  await gate.put("app", { namespace, prune: true });
  for (const object of objects) await admin.create(inNamespace(namespace, object));
  await gate.push(objects);
  return { namespace, gate, live: (object) => admin.get(inNamespace(namespace, object)) };
}

test("proposes each delete alone, flags the revision, and deletes only what is approved", async () => {
  const { gate, live } = await start([a, b, c]);
  expect((await gate.push([a, b])).flags).toEqual([]);
  const { revisionId, flags } = await gate.push([]);
  expect(flags.map(({ kind }) => kind)).toEqual(["empty", "deletes-most"]);
  const revision = await getRevision({ ...gate.store, healthOf: () => null }, revisionId);
  expect(revision).toMatchObject({ flags, groups: Array(3).fill({ verdict: "delete" }) });

  expect(await gate.apply("a")).toMatchObject({ state: "applied", plan: { verdict: "delete", verified: true } });
  expect([await live(a), await gate.object("a")]).toEqual([null, undefined]);

  const [ofB, ofC] = [await gate.open("b"), await gate.open("c")];
  await admin.delete(await live(c));
  await gate.untilReconciliation(ofC, ({ state }) => state === "resolved");
  await gate.push([b]);
  expect((await gate.reconciliation(ofB.id)).state).toBe("withdrawn");
  expect(await live(b)).not.toBeNull();
});

test("leaves a namesake, a kept object and another source's, and records each once", async () => {
  const kept = { ...c, metadata: { name: "c", annotations: { "helm.sh/resource-policy": "keep" } } };
  const { gate, namespace, live } = await start([a, b, kept]);
  await gate.put("second", { namespace, prune: true });
  await gate.push([a], "second");
  await gate.push([], "second");
  expect((await gate.object("a", "second")).summary).toContain('"app" holds it');

  await gate.push([b], "second");
  await gate.push([]);
  expect((await gate.object("b")).summary).toContain('"second" holds it');
  expect((await gate.object("c")).summary).toContain("resource-policy: keep");
  await gate.sources.delete("second", "tester");
  expect((await gate.object("b")).verdict).toBe("orphaned");

  await gate.stop();
  await admin.delete(await live(a));
  await admin.create(inNamespace(namespace, a));
  const again = await startTestEngine({ kubeconfig, dataDir: gate.dataDir });
  await again.sources.refresh("app");
  expect(await again.object("a")).toMatchObject({ verdict: "orphaned", reconciliationId: null });
  const { items } = await listHistory(again.store, { source: "app", type: ["orphaned"], limit: 10 });
  expect(items).toHaveLength(3);
});

test("spares an object that is replaced just as its delete is sent", async () => {
  const intercept = (real) => ({
    async delete(ref, preconditions, options) {
      if (!options.dryRun) {
        await admin.delete(inNamespace(ref.namespace, a));
        await admin.create(inNamespace(ref.namespace, a));
      }
      return real.delete(ref, preconditions, options);
    },
  });
  const { gate, live } = await start([a], { intercept });
  await gate.push([]);
  expect((await gate.apply("a")).state).toBe("withdrawn");
  expect(await live(a)).not.toBeNull();
});

test.each(["before", "after"])("settles a crash just %s the delete", async (moment) => {
  const intercept = (real) => ({
    async delete(ref, preconditions, options) {
      if (options.dryRun) return real.delete(ref, preconditions, options);
      if (moment === "after") await real.delete(ref, preconditions, options);
      image.take();
      image.taken = true;
      return { kind: "refused", code: 403, reason: "Forbidden", message: "Crashed", causes: [] };
    },
  });
  const { gate, live } = await start([a], { intercept });
  const image = gate.crashImage();
  await gate.push([]);
  const approved = await gate.decide("approve", await gate.open("a"));
  await until("the crash", () => image.taken);
  await gate.stop();

  const again = await startTestEngine({ kubeconfig, dataDir: image.dir });
  expect((await again.outcome(approved)).state).toBe("applied");
  expect(await live(a)).toBeNull();
});

test("counts what goes with a namespace and a CRD, and asks again if more would", async () => {
  const { gate, namespace } = await start([a]);
  const group = `${namespace}.example.com`;
  const [space, crd] = [{ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } }, widgetCrd(group)];
  await cluster.installCrd(crd);
  await gate.push([space, crd, a]);
  await gate.push([]);
  const reviewed = await gate.open(namespace);
  expect(reviewed.impacts[1].message).toMatch(/everything in it: \d ConfigMap and 1 ServiceAccount\.$/);

  await admin.create(inNamespace(namespace, widget(group, "w", {})));
  expect((await gate.outcome(await gate.decide("approve", reviewed))).state).toBe("superseded");
  await gate.sources.refresh("app");
  const all = await gate.history({ state: ["pending"] });
  expect(all.find(({ object }) => object.kind === crd.kind).impacts[1].message).toContain(`1 Widget.${group}`);

  await gate.approveAll(all);
  for (const one of all) expect((await gate.outcome(one)).state).toBe("applied");
  const { items } = await listHistory(gate.store, { type: ["applied"], limit: 10 });
  expect(items.map(({ object }) => object.kind).reverse()).toEqual(["ConfigMap", crd.kind, "Namespace"]);
});

test("a namespace's delete names what its own source holds there, and only counts other sources' objects", async () => {
  const { gate, namespace } = await start([a]);
  await gate.put("other", { namespace });
  await gate.push([configMap("theirs", {})], "other");
  await gate.push([{ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } }, a]);
  await gate.push([a]);
  const { impacts } = await gate.open(namespace);
  expect(impacts.find(({ kind }) => kind === "deletes-wanted").message).toContain(
    `: 1 object of other sources and ConfigMap ${namespace}/a.`,
  );
});

test("says so when a namespace's contents cannot be listed", async () => {
  const rules = [{ apiGroups: [""], resources: ["namespaces"], verbs: ["get", "list", "watch", "delete"] }];
  const { gate, namespace } = await start([], { kubeconfig: (await cluster.restrictedUser(rules)).kubeconfig });
  await gate.push([{ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } }]);
  await gate.push([]);
  expect((await gate.open(namespace)).impacts[1].message).toMatch(/There may be more, .* could not be listed/);
});

test("observers claim nothing and open nothing, and one that starts to write comes last", async () => {
  const { gate, namespace } = await start([a]);
  const changed = configMap("a", { key: "2" });
  await gate.push([changed]);
  const open = await gate.open("a");
  await gate.put("app", { namespace, mode: "observe" });
  await expect(gate.decide("approve", open)).rejects.toThrow("no longer asks for this write");

  for (const [source, mode] of Object.entries({ other: "observe", writer: "apply" })) {
    await gate.put(source, { namespace, mode });
    await gate.push([changed], source);
  }
  const drift = { verdict: "update", reconciliationId: null, plan: { fields: [{ path: "data.key" }] } };
  expect([await gate.object("a"), await gate.object("a", "other")]).toMatchObject([drift, drift]);

  await gate.put("app", { namespace });
  expect((await gate.object("a")).summary).toContain('"writer" already holds');
  await gate.put("writer", { namespace, mode: "observe" });
  expect((await gate.open("a")).state).toBe("pending");
});

test("observes on read-only credentials without one refused dry run", async () => {
  const namespace = await cluster.namespace();
  const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get", "list", "watch"] }];
  const reader = await cluster.restrictedUser(rules, namespace);
  await admin.create(inNamespace(namespace, configMap("a", { key: "2" })));
  const gate = await startTestEngine({ kubeconfig: reader.kubeconfig });
  await gate.put("app", { namespace, mode: "observe" });

  expect((await gate.push([a, b])).counts).toMatchObject({ update: 1, create: 1 });
  expect((await gate.object("a")).plan).toMatchObject({ verified: false, fields: [{ observed: "2", desired: "1" }] });
  expect(await audit.requests({ user: reader.user, namespace, dryRun: true })).toEqual([]);
});
