import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configMap, inNamespace, startTestEngine, widget, widgetCrd } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;

/** A ConfigMap installed at 1, whose manifest says 2. */
async function pendingUpdate(options = {}) {
  const namespace = await cluster.namespace();
  const live = inNamespace(namespace, configMap("settings", { level: "1" }));
  await admin.apply(live, { manager: "kubectl" });
  const gate = await startTestEngine({ kubeconfig, namespace, ...options });
  await gate.push([configMap("settings", { level: "2" })]);
  const edit = (level) => admin.patch(live, "merge", { data: { level } }, { manager: "kubectl-edit" });
  const level = async () => (await admin.get(live)).data.level;
  return { gate, namespace, live, edit, level, pending: await gate.open("settings") };
}

test("writes nothing until approval, then once, and is in sync at that moment", async () => {
  const { gate, namespace, level, pending } = await pendingUpdate();
  await gate.sources.refresh("app");
  expect(await audit.writes({ namespace })).toEqual([]);

  const applied = await gate.apply("settings");
  expect(applied).toMatchObject({
    id: pending.id,
    state: "applied",
    object: { verdict: "in-sync", reconciliationId: null },
  });
  expect(await level()).toBe("2");
  await gate.sources.refresh("app");
  expect(await audit.writes({ namespace })).toMatchObject([{ verb: "patch", code: 200 }]);
  expect(await gate.history()).toHaveLength(1);
  expect(gate.logged.filter(({ path }) => path)).toMatchObject([
    { object: `ConfigMap ${namespace}/settings`, path: "data.level" },
  ]);
  expect(JSON.stringify(gate.logged)).not.toMatch(/"(from|to)":/);
});

test("a rejection stays quiet through foreign changes, until the plan changes", async () => {
  const { gate, namespace, live, edit, pending } = await pendingUpdate();
  await gate.decide("reject", pending);
  await admin.patch(live, "merge", { metadata: { labels: { theirs: "yes" } } });
  await gate.sources.refresh("app");
  expect(await gate.history()).toMatchObject([{ id: pending.id, state: "rejected" }]);

  await edit("3");
  const { successorId } = await gate.untilReconciliation(pending, ({ state }) => state === "superseded");
  expect(await gate.reconciliation(successorId)).toMatchObject({ state: "pending" });
  expect(await audit.writes({ namespace })).toEqual([]);
});

test("refuses a stale approval, naming the newest open reconciliation", async () => {
  const { gate, edit, pending } = await pendingUpdate();
  for (const value of ["3", "4"]) {
    await edit(value);
    await gate.untilObject("settings", ({ plan }) => plan.observed.data.level === value);
  }
  const { id: successorId } = await gate.open("settings");
  await expect(gate.decide("approve", pending)).rejects.toMatchObject({
    problem: { code: "stale-digest", successorId },
  });
});

test("an edit that lands just before the write is not overwritten", async () => {
  const story = await pendingUpdate({
    intercept: (real) => ({
      async patch(ref, patch, options) {
        if (!options.dryRun) await story.edit("3");
        return real.patch(ref, patch, options);
      },
    }),
  });
  expect(await story.gate.apply("settings")).toMatchObject({ state: "superseded" });
  expect(await story.level()).toBe("3");
});

test("the same drift again needs a new approval", async () => {
  const { gate, edit, level, pending } = await pendingUpdate();
  await gate.apply("settings");
  await edit("1");
  await gate.untilObject("settings", ({ verdict }) => verdict === "update");

  const again = await gate.open("settings");
  expect(again).toMatchObject({ state: "pending", digest: pending.digest, plan: { fields: [{ class: "drifted" }] } });
  expect(again.id).not.toBe(pending.id);
  expect(await level()).toBe("1");
});

test("resolves when the object comes into sync by itself", async () => {
  const { gate, edit, pending } = await pendingUpdate();
  await edit("2");
  expect(await gate.untilReconciliation(pending, ({ state }) => state !== "pending")).toMatchObject({
    state: "resolved",
  });
});

test("a dropped object is withdrawn and orphaned, and its row goes with the object", async () => {
  const { gate, live, pending } = await pendingUpdate();
  expect((await gate.push([])).counts).toMatchObject({ orphaned: 1, update: 0 });
  expect(await gate.reconciliation(pending.id)).toMatchObject({ state: "withdrawn" });

  await admin.delete(live);
  await expect.poll(() => gate.rows(), { timeout: 30_000 }).toEqual([]);
  expect(await gate.history()).toMatchObject([{ object: { name: "settings" } }]);
});

test("a restart keeps pending work and decisions, and logs no field again", async () => {
  const { gate, namespace, pending } = await pendingUpdate();
  await gate.decide("reject", pending);
  await gate.decide("reopen", pending);
  await gate.stop();

  const next = await startTestEngine({ kubeconfig, namespace, dataDir: gate.dataDir });
  await next.sources.refresh("app");
  expect(next.logged).toEqual([]);
  const applied = await next.apply("settings");
  expect(applied).toMatchObject({ id: pending.id, state: "applied" });
  expect(applied.decisions.map(({ decision }) => decision)).toEqual(["reject", "reopen", "approve"]);
});

test.each([
  ["after it arrived", true],
  ["before it arrived", false],
])("a write whose answer is lost %s is settled from the cluster, and lands once", async (_, arrives) => {
  let lost = false;
  const { gate, namespace, level } = await pendingUpdate({
    intercept: (real) => ({
      async patch(ref, patch, options) {
        if (options.dryRun || lost) return real.patch(ref, patch, options);
        lost = true;
        if (arrives) await real.patch(ref, patch, options);
        return { kind: "unavailable", doubt: { cause: "outage", message: "The connection was reset." } };
      },
    }),
  });
  expect(await gate.apply("settings")).toMatchObject({ state: "applied", message: null });
  expect(await level()).toBe("2");
  expect(await audit.writes({ namespace })).toHaveLength(1);
});

test("status churn costs no request and no store write, and cannot starve a write", async () => {
  const namespace = await cluster.namespace();
  const group = `${namespace}.example.com`;
  await cluster.installCrd(widgetCrd(group));
  const live = inNamespace(namespace, widget(group, "busy", { size: 1 }));
  await admin.apply(live, { manager: "kubectl" });
  let beats = 0;
  const beat = () => admin.patch(live, "merge", { status: { beats: ++beats } }, { subresource: "status" });
  let asked = 0;
  let seen;
  const gate = await startTestEngine({
    kubeconfig,
    namespace,
    intercept: (real) => ({
      track: (ref, onChange) => (seen = real.track(ref, onChange)),
      read: (ref) => (asked++, real.read(ref)),
      patch: async (ref, patch, options) => (asked++, await beat(), real.patch(ref, patch, options)),
    }),
  });
  const desired = [widget(group, "busy", { size: 2 })];
  await gate.push(desired);
  const before = { asked, object: await gate.object("busy") };
  expect(before.object.plan).toMatchObject({ verdict: "update", verified: true });

  for (let n = 0; n < 5; n++) await beat();
  await expect.poll(async () => (await seen.current()).object.status.beats, { timeout: 30_000 }).toBe(beats);
  await gate.push(desired);
  expect({ asked, object: await gate.object("busy") }).toEqual(before);

  expect(await gate.apply("busy")).toMatchObject({ state: "applied" });
  expect((await admin.get(live)).spec.size).toBe(2);
});

test("one approval installs a namespace, a CRD and their resources, in order", async () => {
  const namespace = `${await cluster.namespace()}-new`;
  const group = `${namespace}.example.com`;
  const gate = await startTestEngine({ kubeconfig, namespace });
  const home = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } };
  const { counts } = await gate.push([
    widget(group, "first", { size: 1 }),
    configMap("settings", {}),
    widgetCrd(group),
    home,
  ]);
  expect(counts.create).toBe(4);
  expect((await gate.object("first")).plan.verified).toBe(false);

  const pending = await gate.history();
  await gate.approveAll(pending);
  for (const one of pending) expect(await gate.outcome(one)).toMatchObject({ state: "applied" });
  expect((await gate.sources.refresh("app")).counts["in-sync"]).toBe(4);
  expect(await gate.history()).toHaveLength(4);
  const writes = (await audit.writes()).filter(({ uri, name }) => `${uri} ${name}`.includes(namespace));
  expect(writes.map(({ resource }) => resource)).toEqual([
    "namespaces",
    "customresourcedefinitions",
    "configmaps",
    "widgets",
  ]);
});

test("one approval covers a CRD's new field and the resource that uses it", async () => {
  const namespace = await cluster.namespace();
  const group = `${namespace}.example.com`;
  const crd = (...fields) =>
    widgetCrd(group, "Namespaced", {
      type: "object",
      properties: Object.fromEntries(fields.map((name) => [name, { type: "integer" }])),
    });
  await cluster.installCrd(crd("size"));
  const live = inNamespace(namespace, widget(group, "first", { size: 1 }));
  await admin.apply(live, { manager: "kubectl" });
  const gate = await startTestEngine({ kubeconfig, namespace });
  const { counts } = await gate.push([widget(group, "first", { size: 1, depth: 2 }), crd("size", "depth")]);
  expect(counts.update).toBe(2);

  const pending = await gate.history({ state: ["pending"] });
  await gate.approveAll(pending);
  for (const one of pending) expect(await gate.outcome(one)).toMatchObject({ state: "applied" });
  expect((await admin.get(live)).spec).toEqual({ size: 1, depth: 2 });
});

test("no Secret value reaches the data folder or the log, even during a recreate", async () => {
  const namespace = await cluster.namespace();
  const values = ["old-value-7f3a9c1e", "new-value-5b8d2e40"];
  const secret = (token) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "key" },
    immutable: true,
    stringData: { token },
  });
  await cluster.kubectl(["apply", "-n", namespace, "-f", "-"], JSON.stringify(secret(values[0])));
  const gate = await startTestEngine({
    kubeconfig,
    namespace,
    intercept: (real) => ({
      create: (object, options) => (options.dryRun || midway.take(), real.create(object, options)),
    }),
  });
  const midway = gate.crashImage();
  await gate.push([secret(values[0])]);
  await gate.push([secret(values[1])]);
  expect(await gate.apply("key")).toMatchObject({ verdict: "recreate", state: "applied" });

  const files = [gate.dataDir, midway.dir].flatMap((dir) =>
    readdirSync(dir).map((file) => readFileSync(join(dir, file), "latin1")),
  );
  const everything = files.join() + JSON.stringify(gate.logged);
  expect(everything).toContain("data.token");
  for (const value of values.flatMap((plain) => [plain, btoa(plain)]))
    expect(everything.includes(value), value).toBe(false);
});
