import { expect, onTestFinished, test } from "vitest";
import { BRIEF_PLAN } from "../../lib/plan/types";
import { getObject } from "../../lib/store/objects";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace, startTestEngine, widget } from "../support/engine";
import { faultyProxy } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;
const settings = configMap("settings", { level: "plain-to-see" });

async function inSync(options = {}) {
  const namespace = await cluster.namespace();
  const live = inNamespace(namespace, settings);
  await admin.create(live, { manager: "helm" });
  const engine = await startTestEngine({ kubeconfig, namespace, ...options });
  await engine.push([settings]);
  return { namespace, live, engine };
}

test("the plan of an object that is in sync is not stored, and is shown whole at the cost of no request", async () => {
  const { namespace, engine } = await inSync();
  const requests = await audit.requests({ namespace });
  const { id, plan, summary } = await engine.object("settings");

  expect(plan).toMatchObject({ verdict: "in-sync", problems: [], desired: settings, observed: settings });
  expect(summary).toBe("No difference");
  expect((await getObject(engine.store, id)).plan).toEqual(BRIEF_PLAN);
  expect(await audit.requests({ namespace })).toEqual(requests);
});

test("pages hear of a change that leaves the object in sync, and its summary the same", async () => {
  const { live, engine } = await inSync();
  const label = (value) => admin.patch(live, "merge", { metadata: { labels: { seen: value } } }, { manager: "other" });
  await label("once");
  const first = await engine.untilObject("settings", ({ summary }) => summary.startsWith("1 difference"));

  await label("twice");
  const second = await engine.untilObject("settings", ({ plannedAt }) => plannedAt > first.plannedAt);
  expect(second).toMatchObject({ summary: first.summary, plan: { fields: [{ class: "foreign", observed: "twice" }] } });
});

test("a row that is behind the watch is brought up to date, and not shown beside another verdict's plan", async () => {
  const { live, engine } = await inSync();
  await admin.patch(live, "merge", { data: { level: "edited" } }, { manager: "kubectl-edit" });
  await until("the drift to show", async () => {
    const { verdict, plan, reconciliationId } = await engine.object("settings");
    expect(plan.verdict).toBe(verdict);
    expect(plan.observed).not.toBeNull();
    return reconciliationId !== null;
  });
});

test("new objects are read while their revision is saved, but for hooks, unserved kinds and what is out of bounds", async () => {
  const namespace = await cluster.namespace();
  const tracked = [];
  const intercept = (real) => ({ track: (ref, listener) => (tracked.push(ref.name), real.track(ref, listener)) });
  const engine = await startTestEngine({ kubeconfig, intercept });
  await engine.put("app", { namespace, confine: { namespaces: [namespace] } });
  const hook = { ...settings, metadata: { name: "hook", annotations: { "helm.sh/hook": "pre-install" } } };

  let release;
  const blocker = engine.store.transaction(() => new Promise((resolve) => (release = resolve)));
  onTestFinished(() => release());
  const push = engine.push([
    settings,
    hook,
    inNamespace("default", configMap("outside", {})),
    widget("unserved.test", "unserved", {}),
  ]);
  await until("a read to begin", () => tracked.length > 0);
  expect(await engine.rows()).toEqual([]);

  release();
  await Promise.all([blocker, push]);
  expect(new Set(tracked)).toEqual(new Set(["settings"]));
});

test("a revision that cannot be saved leaves no watch behind", async () => {
  const namespace = await cluster.namespace();
  const open = new Set();
  function intercept(real) {
    return {
      track(ref, listener) {
        const tracking = real.track(ref, listener);
        open.add(tracking);
        return { ...tracking, stop: () => (open.delete(tracking), tracking.stop()) };
      },
    };
  }
  const engine = await startTestEngine({ kubeconfig, namespace, intercept });
  let whileSaving;
  engine.store.transaction = () => ((whileSaving = open.size), Promise.reject(new Error("No room")));

  await expect(engine.push([settings])).rejects.toThrow("No room");
  expect([whileSaving, open.size]).toEqual([1, 0]);
});

test("a server that starts while its cluster hangs answers without the fields, and with them afterwards", async () => {
  const namespace = await cluster.namespace();
  await admin.create(inNamespace(namespace, settings));
  const proxy = await faultyProxy(kubeconfig);
  const options = { kubeconfig: proxy.kubeconfigFor(), dataDir: folderForTest() };
  const first = await startServe(options);
  await first.api.push("app", [settings], { namespace }).finally(() => first.stop());

  let release;
  const released = new Promise((resolve) => (release = resolve));
  proxy.setFault(() => released);
  const { api, stop } = await startServe(options);
  onTestFinished(() => stop());
  expect(await api.object({ name: "settings" })).toMatchObject({ verdict: "in-sync", plan: BRIEF_PLAN });

  release(false);
  await until("the fields", async () => (await api.object({ name: "settings" })).plan.observed !== null);
});
