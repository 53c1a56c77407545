import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { chartScene, mapTemplate } from "../support/charts";
import { startCommand } from "../support/command";
import { startConfigured } from "../support/driftgate";
import { configMap } from "../support/engine";
import { pathWithRenderers } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { kubeconfig, audit } = cluster;
const NAMES = ["a", "b", "c"];
beforeAll(async () => void (process.env.PATH = await pathWithRenderers()));

const atLevel = (level) => NAMES.map((name) => configMap(name, { level }));

/** A release that was upgraded from level `one` to `two`, and rolled back. */
async function rolledBack() {
  const templates = Object.fromEntries(
    NAMES.map((name) => [name, mapTemplate(name, { level: "{{ .Values.level }}" })]),
  );
  const scene = await chartScene(cluster, templates, { level: "one" });
  await scene.helm();
  await scene.helm("--set", "level=two");
  await promisify(execFile)("helm", ["rollback", "app", "1", "-n", scene.namespace, "--kubeconfig", kubeconfig]);
  return scene;
}

test("a helm rollback from before the first sync is drift, which only selfHeal undoes", async ({ onTestFinished }) => {
  const { namespace, map } = await rolledBack();
  const server = await startConfigured(
    { policies: [{ name: "releases", automatic: true }] },
    { args: ["--kubeconfig", kubeconfig] },
  );
  onTestFinished(() => server.stop());
  const { api } = server;

  await api.push("app", atLevel("two"), { namespace });
  await api.call("POST", "/sources/app/refresh");
  const { plan, reconciliationId } = await api.object({ source: "app", name: "a" });
  expect(plan.fields[0]).toMatchObject({ path: "data.level", class: "drifted", reverts: true });
  expect(await api.get(`/reconciliations/${reconciliationId}`)).toMatchObject({
    state: "pending",
    approval: { notAutomatic: expect.stringContaining("selfHeal") },
  });

  await api.push("app", atLevel("three"), { namespace });
  await until("the next release to be applied", async () => (await map("a")).level === "three");
});

test("diff reads a release's records once, and not at all for objects that are in sync", async () => {
  const { namespace } = await rolledBack();
  async function diff(level) {
    const reads = async () =>
      (await audit.requests({ namespace })).filter((request) => /secrets/.test(JSON.stringify(request)));
    const before = await reads();
    const args = ["diff", "-n", namespace, "-o", "json"];
    const { stdout } = await startCommand(args, { KUBECONFIG: kubeconfig }, atLevel(level)).result;
    return { drifted: stdout.includes('"drifted"'), reads: (await reads()).length - before.length };
  }
  expect(await diff("one")).toEqual({ drifted: false, reads: 0 });
  expect(await diff("two")).toEqual({ drifted: true, reads: 1 });
  expect(await diff("three")).toEqual({ drifted: false, reads: 1 });
});
