import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { apiClient } from "../support/api-client";
import { spawnDriftgate } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { startGate } from "../support/gate";
import { heldWrites } from "../support/held";
import { checked, reviewServer, secret } from "../support/review-api";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const { cluster, admin, server, api, sourceOf, history } = reviewServer();

const web = (image, replicas = 1) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    replicas,
    selector: { matchLabels: { app: "web" } },
    template: { metadata: { labels: { app: "web" } }, spec: { containers: [{ name: "app", image }] } },
  },
});
const IMAGE = "spec.template.spec.containers[name=app].image";

async function installed(object, rules = []) {
  const made = await sourceOf([object], [object]);
  const { source } = made;
  const { name } = object.metadata;
  await made.push([object], { rules });
  const current = () => api.object({ source, name });
  return {
    source,
    current,
    review: () => made.open(name),
    live: () => admin.get(inNamespace(source, object)),
    push: (next) => made.push(next ? [next] : [], { rules }),
    rules: async () => (await api.get(`/sources/${source}/rules`)).rules,
    async edit(type, patch) {
      await admin.patch(inNamespace(source, object), type, patch, { manager: "kubectl-edit" });
      await api.call("POST", `/sources/${source}/refresh`);
      return current();
    },
    async keep() {
      const { id, plan } = await current();
      const [{ path }] = plan.fields;
      const preview = await api.call("POST", `/sources/${source}/rules/preview`, {
        objectId: id,
        path,
        scope: "object",
      });
      const { rule } = checked("POST /sources/{name}/rules/preview", preview);
      expect(preview.items).toMatchObject([{ inSync: true }]);
      await api.call("POST", `/sources/${source}/rules`, { rule, reason: "Hotfix" });
      expect((await current()).verdict).toBe("in-sync");
      return rule;
    },
  };
}

const setImage = (image) => ["strategic", { spec: { template: { spec: { containers: [{ name: "app", image }] } } } }];

test("a kept hotfix outlasts an unrelated release, and gives way to the next image", async () => {
  const app = await installed(web("web:1"));
  await app.edit(...setImage("web:1-hotfix"));
  await app.keep();
  expect((await app.edit(...setImage("web:1-hotfix-2"))).verdict).toBe("update");
  await app.keep();
  expect(await app.rules()).toMatchObject([{ compare: "keep", value: "web:1-hotfix-2", insteadOf: "web:1" }]);

  expect((await app.push(web("web:1", 2))).flags).toEqual([]);
  await api.approve(await app.review());
  expect((await app.live()).spec.template.spec.containers[0].image).toBe("web:1-hotfix-2");

  await app.push(web("web:2", 2));
  await until("the rule to end", async () => (await app.rules()).length === 0);
  await api.call("POST", `/sources/${app.source}/refresh`);
  const { id, plan } = await app.current();
  expect(plan.impacts).toContainEqual(expect.objectContaining({ kind: "replaces-kept", paths: [IMAGE] }));
  expect(await history(`object=${id}&type=rule-ended`)).toMatchObject([{ by: null, comment: "Hotfix" }]);

  await app.push(web("web:1", 2));
  expect((await app.current()).verdict).toBe("update");
});

test("keeping one added rule of a Role hides no other, and ends when the source drops the Role", async () => {
  const grant = (resource, verb) => ({ apiGroups: [""], resources: [resource], verbs: [verb] });
  const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role", metadata: { name: "app" } };
  const app = await installed({ ...role, rules: [grant("pods", "get")] });
  const add = (value) => app.edit("json", [{ op: "add", path: "/rules/-", value }]);
  await add(grant("configmaps", "get"));
  await app.keep();
  expect((await add(grant("*", "*"))).verdict).toBe("update");
  await api.approve(await app.review());
  expect((await app.live()).rules).toEqual([grant("pods", "get"), grant("configmaps", "get")]);
  expect((await app.current()).verdict).toBe("in-sync");

  await app.push(null);
  await until("the rule to end", async () => (await app.rules()).length === 0);
});

test("a Secret's value is kept without being stored, also in a preview", async () => {
  const app = await installed(secret("first-canary"));
  await app.edit("merge", { stringData: { password: "second-canary" } });
  await app.keep();
  const preview = await api.call("POST", `/sources/${app.source}/previews`, JSON.stringify(secret("first-canary")));
  expect(preview.counts["in-sync"]).toBe(1);

  await app.push(secret("third-canary"));
  await until("the rule to end", async () => (await app.rules()).length === 0);
  expect((await app.current()).verdict).toBe("update");
  const shown = JSON.stringify([await history(`source=${app.source}`), await app.current()]) + server.output();
  for (const value of ["first-canary", "second-canary"])
    expect(shown).not.toMatch(new RegExp(`${value}|${btoa(value)}`));
});

test("a pasted list excuses drift, and lets the manifest through", async () => {
  const app = await installed(web("web:1", 2), [{ paths: ["/spec/replicas"], target: { kind: "Deployment" } }]);
  expect((await app.edit("merge", { spec: { replicas: 5 } })).verdict).toBe("in-sync");
  await app.push(web("web:1", 3));
  await api.approve(await app.review());
  expect((await app.live()).spec.replicas).toBe(3);
  expect((await app.edit("merge", { spec: { replicas: 6 } })).verdict).toBe("in-sync");
});

test("a preview of a source's settings counts its kept rules, and Keep at a gate admits one value", async () => {
  const [namespace, folder] = [await cluster.namespace(), folderForTest()];
  const live = inNamespace(namespace, configMap("web", { level: "2" }));
  await admin.create(live, { manager: "kubectl-edit" });
  writeFileSync(join(folder, "web.json"), JSON.stringify(configMap("web", { level: "1" })));
  const config = join(folderForTest(), "driftgate.yaml");
  writeFileSync(config, JSON.stringify({ roots: [folder] }));
  const args = ["--config", config];
  const gate = await startGate(cluster, { namespaces: [namespace], kinds: ["ConfigMap"] }, { args });
  onTestFinished(() => gate.stop());
  async function keep({ id, source }) {
    const request = { objectId: id, path: "data.level", scope: "object" };
    const { rule } = await gate.api.call("POST", `/sources/${source}/rules/preview`, request);
    await gate.api.call("POST", `/sources/${source}/rules`, { rule, reason: "Tuned" });
  }

  const settings = { type: "directory", path: folder, namespace, mode: "observe" };
  await gate.api.call("PUT", "/sources/folder", settings);
  const counts = async () => (await gate.api.call("POST", "/sources/folder/settings/preview", settings)).counts;
  expect(await counts()).toMatchObject({ update: 1 });
  await keep(await gate.api.object({ source: "folder" }));
  expect(await counts()).toMatchObject({ update: 0, "in-sync": 1 });

  const set = (level) => admin.patch(live, "merge", { data: { level } });
  await keep((await heldWrites(gate.api).of(set("3"))).object);
  expect((await set("3")).data.level).toBe("3");
  expect((await heldWrites(gate.api).of(set("4"))).state).toBe("pending");
});

test("a preview, a push, its revision and diff say what a rule hid", async () => {
  const rules = [{ paths: ["spec.template.spec.containers[*].image"], compare: "ignore" }];
  const app = await installed(web("web:1"), rules);
  const flag = { kind: "hidden-by-rule", message: expect.stringContaining(`${IMAGE} of Deployment ${app.source}/web`) };
  const next = JSON.stringify(web("web:2"));
  expect((await api.call("POST", `/sources/${app.source}/previews`, next)).flags).toMatchObject([flag]);

  const folder = folderForTest();
  writeFileSync(join(folder, "web.json"), next);
  writeFileSync(join(folder, "rules.json"), JSON.stringify(rules));
  const files = ["-f", join(folder, "web.json"), "--rules", join(folder, "rules.json")];
  const diff = spawnDriftgate(["diff", "--kubeconfig", cluster.kubeconfig, "-n", app.source, ...files]);
  expect([await diff.exited, diff.output()]).toEqual([0, flag.message]);

  const { revisionId, flags } = await app.push(web("web:2"));
  const flagsNow = async () => (await api.get(`/revisions/${revisionId}`)).flags;
  expect(flags).toMatchObject([flag]);
  await app.edit("merge", { metadata: { finalizers: [] }, spec: { paused: true } });
  expect(await flagsNow()).toMatchObject([flag]);
  expect((await app.push(web("web:2", 2))).flags).toEqual([]);
  expect(await flagsNow()).toMatchObject([flag]);

  const last = await app.push(web("web:3", 2));
  expect(last.flags).toMatchObject([flag]);
  await api.call("PUT", `/sources/${app.source}`, { type: "push", namespace: app.source });
  expect((await api.get(`/revisions/${last.revisionId}`)).flags).toEqual([]);
});

test("an unknown writer's addition is noticed once, and a mark decides whether it is drift", async () => {
  const made = await sourceOf([]);
  const { source } = made;
  const [script, earlier] = [`script of ${source}/1`, `earlier-${source}`];
  const objects = [configMap("web", { a: "1" }), secret("first-canary")];
  for (const object of objects) await admin.apply(inNamespace(source, object), { manager: "kubectl" });
  await made.edit("web", { old: "1" }, earlier);
  await made.push(objects);
  await made.edit("web", { debug: "true" }, script);
  await admin.patch(inNamespace(source, objects[1]), "merge", { stringData: { more: "canary" } }, { manager: script });
  await api.call("POST", `/sources/${source}/refresh`);

  const listed = async (state) => checked("GET /writers", await api.get(`/writers?state=${state}`)).items;
  const mark = (state) => api.call("PUT", `/writers/${encodeURIComponent(script)}`, { state });
  const becomes = (verdict) => until(verdict, async () => (await made.verdict("web")) === verdict);
  const [writer, ...others] = await listed("new");
  expect([writer.manager, writer.objectCount, others]).toEqual([script, 2, []]);
  expect(Object.fromEntries(writer.objects.map(({ name, fields }) => [name, fields]))).toEqual({
    web: [{ path: "data.debug", value: "true" }],
    db: [{ path: "data.more", value: "<masked>" }],
  });
  expect(await made.verdict("web")).toBe("in-sync");

  const { token } = await api.call("POST", "/tokens", { name: "other", role: "admin", namespaces: ["elsewhere"] });
  const outsider = apiClient(server.url, token);
  expect((await outsider.request("PUT", "/writers/script", { state: "person" })).status).toBe(403);

  expect(checked("PUT /writers/{manager}", await mark("person"))).toMatchObject({ state: "person", markedBy: "admin" });
  await becomes("update");
  expect([await listed("new"), (await outsider.get("/writers")).items]).toEqual([[], []]);
  const preview = await api.call("POST", `/sources/${source}/previews`, JSON.stringify(objects[0]));
  expect(preview.counts.update).toBe(1);

  await mark("expected");
  await mark("expected");
  await becomes("in-sync");
  expect((await api.get("/audit?type=writer-marked")).items).toMatchObject([{ by: "admin" }, { by: "admin" }]);
  expect((await api.request("PUT", "/writers/helm", { state: "person" })).status).toBe(400);
});
