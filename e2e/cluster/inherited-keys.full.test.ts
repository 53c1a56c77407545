import { expect, onTestFinished, test } from "vitest";
import { printJson } from "../../lib/manifest/json-text";
import { folderOf } from "../support/command";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace, widget, widgetCrd } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;

const KEYS = ["__proto__", "constructor", "hasOwnProperty", "toJSON", "toString"];
const each = (value) => Object.fromEntries(KEYS.map((key) => [key, value]));
// `toEqual` takes an object's `constructor` for its type, and text does not.
const expectSame = (actual, wanted) => expect(printJson(actual)).toBe(printJson(wanted));

test("keys that objects inherit are data, from manifest to plan, patch, store and API", async () => {
  const namespace = await cluster.namespace();
  const group = `${namespace}.example.com`;
  await cluster.installCrd(widgetCrd(group));
  const options = { kubeconfig, dataDir: folderOf({}) };
  let server = await startServe(options);
  onTestFinished(() => server.stop());

  const objects = (value, data = each(value)) => [
    configMap("plain", data),
    configMap("frozen", data, { immutable: true }),
    { apiVersion: "v1", kind: "Secret", metadata: { name: "secret" }, stringData: data },
    widget(group, "nested", each({ list: [data], map: data })),
  ];
  async function applyAll(desired, verdicts, settings = {}) {
    await server.api.push("app", desired, { namespace, ...settings });
    const plans = {};
    for (const [index, object] of desired.entries()) {
      const open = await server.api.reconciliation({ name: object.metadata.name });
      expect(open.plan).toMatchObject({ verdict: verdicts[index], verified: true });
      expect(await server.api.approve(open)).toMatchObject({ state: "applied", object: { verdict: "in-sync" } });
      plans[object.metadata.name] = open.plan;
    }
    return plans;
  }
  async function expectLive(data) {
    const [plain, frozen, secret, nested] = await Promise.all(
      objects().map((one) => admin.get(inNamespace(namespace, one))),
    );
    const decoded = Object.fromEntries(Object.entries(secret.data).map(([key, value]) => [key, atob(value)]));
    for (const found of [plain.data, frozen.data, decoded]) expectSame(found, data);
    expectSame(nested.spec, each({ list: [data], map: data }));
  }
  const UPDATES = ["update", "recreate", "update", "update"];

  await applyAll(objects("first-value"), ["create", "create", "create", "create"]);
  await expectLive(each("first-value"));

  const { plain, secret } = await applyAll(objects("second-value"), UPDATES);
  expect(plain.patch).toEqual(KEYS.map((key) => ({ op: "replace", path: `/data/${key}`, value: "second-value" })));
  expectSame([plain.observed.data, plain.desired.data], [each("first-value"), each("second-value")]);
  expect(secret.fields.filter(({ triggers }) => triggers).map(({ path }) => path)).toEqual(
    KEYS.map((key) => `data.${key}`),
  );
  expect(printJson(secret)).not.toMatch(new RegExp(`-value|${btoa("first-value")}|${btoa("second-value")}`));
  await expectLive(each("second-value"));

  await server.stop();
  server = await startServe(options);
  expect((await server.api.call("POST", "/sources/app/refresh")).counts["in-sync"]).toBe(4);

  const rules = [
    { match: { name: "plain" }, paths: ["data.__proto__"], compare: "ignore" },
    { match: { labels: { ["__proto__"]: "nothing has this" } }, paths: ["data"], compare: "ignore" },
  ];
  await server.api.push("app", objects("third-value"), { namespace, rules });
  expectSame((await server.api.get("/sources/app/rules")).rules[1].match, rules[1].match);
  const { patch } = (await server.api.object({ name: "plain" })).plan;
  expect(patch.map(({ path }) => path)).toEqual(KEYS.slice(1).map((key) => `/data/${key}`));

  await applyAll(objects("", { other: "x" }), UPDATES);
  await expectLive({ other: "x" });
});
