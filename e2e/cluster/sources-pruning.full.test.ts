import { once } from "node:events";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { sourceSettingsSchema } from "../../lib/model/records";
import { flagsOf } from "../../lib/store/revisions";
import { startConfigured } from "../support/driftgate";
import { configMap, inNamespace, startTestEngine, widget, widgetCrd } from "../support/engine";
import { pathWithRenderers } from "../support/programs";
import { initRepository } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
const clusters = [{ name: "prod", kubeconfig }];
const [a, b, c] = ["a", "b", "c"].map((name) => configMap(name, { key: "1" }));
const verdictsOf = (rows) => rows.map(({ name, verdict }) => `${verdict} ${name}`).sort();

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

/** A repository whose folder `app` holds these files, and the settings of a source that prunes by it. */
async function setUp(files, live = []) {
  const [namespace, root] = [await cluster.namespace(), folderForTest()];
  const repository = initRepository(join(root, "repo"));
  repository.commit("First", files);
  for (const object of live) await admin.create(inNamespace(namespace, object));
  const settings = { type: "git", url: repository.path, path: "app", namespace, prune: true };
  return { namespace, repository, settings, access: { roots: [root], credentials: {} } };
}

/** Each call ends the server of the call before, and starts one on the same state. */
function restarter() {
  const dataDir = folderForTest();
  let server;
  onTestFinished(() => server?.stop());
  return async (config) => {
    await server?.stop();
    server = await startConfigured({ clusters, ...config }, { dataDir });
    const { api } = server;
    const verdicts = async () => verdictsOf((await api.get("/objects")).items);
    const untilVerdicts = (...wanted) => until(wanted.join(), async () => (await verdicts()).join() === wanted.join());
    const untilError = () => until("an error", async () => (await api.get("/sources/app")).lastError);
    return { api, url: server.url, untilVerdicts, untilError };
  };
}

test("a broken or emptied commit deletes nothing, and a wrong path is flagged", async () => {
  const { namespace, repository, settings, access } = await setUp({ "app/a.yaml": a, "app/b.yaml": b }, [a, b]);
  const gate = await startTestEngine({ kubeconfig, access });
  const { revisionId } = await gate.put("app", settings);

  for (const files of [{ "app/a.yaml": null, "app/b.yaml": "data: [" }, { "app/b.yaml": "" }, { "app/b.yaml": null }]) {
    repository.commit("Bad", files);
    expect(await gate.sources.refresh("app")).toMatchObject({ revisionId, lastError: expect.any(String) });
    expect(verdictsOf(await gate.rows())).toEqual(["in-sync a", "in-sync b"]);
  }

  repository.commit("Others", {
    "app/b.yaml": b,
    "other/all.yaml": ["x", "y", "z"].map((name) => configMap(name, {})),
  });
  await gate.put("app", { ...settings, path: "other" });
  expect(await flagsOf(gate.store, "app")).toEqual([
    { kind: "deletes-most", message: "This revision deletes 2 of the source's 2 objects." },
  ]);

  await gate.put("app", settings);
  expect((await gate.apply("a")).state).toBe("applied");
  expect(await admin.get(inNamespace(namespace, a))).toBeNull();
  expect(await admin.get(inNamespace(namespace, b))).not.toBeNull();
});

test("a chart's hooks may have any name, its tests never run, and its CRDs come first", async () => {
  const standsIn = { "helm.sh/hook": "pre-install", "helm.sh/hook-delete-policy": "hook-succeeded" };
  const hook = (when, metadata) => ({ ...c, metadata: { ...metadata, annotations: { "helm.sh/hook": when } } });
  const group = `${await cluster.namespace()}.example.com`;
  const { repository, settings, access } = await setUp({
    "app/Chart.yaml": { apiVersion: "v2", name: "app", version: "1.0.0" },
    "app/crds/widget.yaml": widgetCrd(group),
    "app/templates/NOTES.txt": "Hello",
    "app/templates/widget.yaml": widget(group, "w", {}),
    "app/templates/a.yaml": a,
    "app/templates/a-early.yaml": { ...c, metadata: { name: "a", annotations: standsIn } },
    "app/templates/install.yaml": hook("post-install", { name: "migrate" }),
    "app/templates/upgrade.yaml": hook("pre-upgrade", { name: "migrate" }),
    "app/templates/tests/probe.yaml": hook("test", { generateName: "probe-" }),
  });
  const gate = await startTestEngine({ kubeconfig, access });
  await gate.put("app", settings);
  const creates = ["create a", "create a", "create migrate", "create w", `create widgets.${group}`];
  expect(verdictsOf(await gate.rows())).toEqual([...creates, "skipped migrate", "skipped probe-"]);
  const all = await gate.history();
  await gate.approveAll(all);
  for (const one of all) expect((await gate.outcome(one)).state).toBe("applied");

  repository.commit("No migration", { "app/templates/install.yaml": null, "app/templates/upgrade.yaml": null });
  await gate.sources.refresh("app");
  expect(await gate.object("migrate")).toBeUndefined();
  expect(await admin.get(inNamespace(settings.namespace, hook("post-install", { name: "migrate" })))).not.toBeNull();
});

test("a declared source never takes its old manifests to a new namespace", async () => {
  const { repository, settings } = await setUp({ "app/a.yaml": a }, [a]);
  const other = await cluster.namespace();
  await admin.create(inNamespace(other, a));
  const restart = restarter();
  await (await restart({ sources: [{ name: "app", ...settings }] })).untilVerdicts("in-sync a");

  const moved = { roots: [repository.path], sources: [{ name: "app", ...settings, namespace: other, path: "next" }] };
  const failing = await restart(moved);
  expect(await failing.untilError()).toContain("are not in force. There is no folder at next");
  expect((await failing.api.get("/objects")).items).toMatchObject([{ namespace: settings.namespace }]);

  repository.commit("Next", { "next/b.yaml": b });
  const { api, untilVerdicts } = await restart(moved);
  await untilVerdicts("create b", "delete a");
  const preview = await api.call("POST", "/sources/app/settings/preview", {
    ...settings,
    namespace: other,
    path: "next",
  });
  expect(preview.flags).toMatchObject([{ kind: "deletes-most" }]);
  expect(await api.object({ name: "a" })).toMatchObject({ namespace: settings.namespace });
});

test("reviews outlast an unreachable repository, a hanging cluster holds up no other, and a rename prunes nothing", async () => {
  const { repository, settings } = await setUp({ "app/a.yaml": a, "app/b.yaml": b }, [a]);
  const app = { name: "app", cluster: "prod", ...settings };
  const restart = restarter();
  const first = await restart({ sources: [app] });
  await first.untilVerdicts("create b", "in-sync a");
  const { id } = await first.api.reconciliation({ name: "b" });

  renameSync(repository.path, `${repository.path}-away`);
  const second = await restart({ sources: [app] });
  await second.untilError();
  expect(await second.api.reconciliation({ name: "b" })).toMatchObject({ id, state: "pending" });
  renameSync(`${repository.path}-away`, repository.path);

  const silent = createServer((socket) => socket.on("error", () => undefined).resume());
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void silent.close());
  const hanging = join(folderForTest(), "kubeconfig");
  writeFileSync(hanging, readFileSync(kubeconfig, "utf8").replace(/(127\.0\.0\.1):\d+/, `$1:${silent.address().port}`));
  const { api } = await restart({
    clusters: [{ name: "edge", kubeconfig: hanging }, ...clusters],
    sources: [
      { ...app, name: "stuck", cluster: "edge" },
      { ...app, name: "renamed" },
    ],
  });
  const verdicts = async () => verdictsOf((await api.get("/objects?source=renamed")).items).join();
  await until("the renamed source", async () => (await verdicts()) === "create b,in-sync a");
  expect((await api.get("/reconciliations?state=pending")).items).toMatchObject([{ object: { name: "b" } }]);
});

test.each([
  ["resolve", { "app/a.yaml": a }],
  ["get", { "app/Chart.yaml": { apiVersion: "v2", name: "app", version: "1.0.0" } }],
])("an engine stops while a load waits for %s of a hanging cluster", async (call, files) => {
  const { settings } = await setUp(files);
  let asked = false;
  const intercept = () => ({ [call]: () => new Promise(() => (asked = true)) });
  const gate = await startTestEngine({ kubeconfig, intercept });
  await gate.sources.put("app", sourceSettingsSchema.parse(settings), "file", undefined, { declaredIn: "file" });
  await until("the cluster to be asked", () => asked);
  await gate.stop();
  expect(gate.logged.filter(({ err }) => err)).toEqual([]);
});

test("pasted rules hold in the file and in the editor, which cannot remove the file's", async () => {
  const live = configMap("a", { key: "2", more: "2" });
  const { settings } = await setUp({ "app/a.yaml": configMap("a", { key: "1", more: "1" }) }, [live]);
  const argo = (key) => ({ ignoreDifferences: [{ kind: "ConfigMap", jqPathExpressions: [`.data.${key}`] }] });
  const { api, url, untilVerdicts } = await restarter()({
    sources: [{ name: "app", ...settings, rules: argo("key") }],
  });
  await untilVerdicts("update a");

  const { rules, version } = await api.get("/sources/app/rules");
  const refused = await api.request("PUT", "/sources/app/rules", { rules: argo("more"), version });
  expect(refused.body.detail).toContain("is declared in driftgate.yaml");
  await api.call("PUT", "/sources/app/rules", { rules: [...rules, argo("more")], version });
  await untilVerdicts("in-sync a");

  const deliver = async (body) => (await fetch(`${url}/api/v1/sources/app/webhook`, { method: "POST", body })).status;
  expect([await deliver("{"), await deliver(" ".repeat(6 * 1024 * 1024))]).toEqual([401, 413]);
});
