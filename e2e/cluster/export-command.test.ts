import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { compareObjects } from "../../lib/plan";
import { commandOf } from "../../lib/report/export-command";
import { ADMIN, kubeconfigOf } from "../../lib/sandbox/credentials";
import { configMap, inNamespace, widget, widgetCrd } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin } = cluster;
const { dir, bin } = inject("cluster");

/** Installs `before`, and gives a function that runs the command that turns it into `after`. */
async function commandFor(before, after) {
  const live = await admin.create(before, { manager: "kubectl-create" });
  const [plan] = compareObjects({ desired: [after], observed: [live], rules: [], adopt: [] });
  const { text } = commandOf(plan);
  const env = {
    PATH: `${bin}:${process.env.PATH}`,
    KUBECONFIG: kubeconfigOf(dir, ADMIN.name),
    KUBECACHEDIR: join(dir, "export-cache"),
    KUBERC: "off",
  };
  return (shell = "sh") => spawnSync(shell, { input: text, env, cwd: dir, encoding: "utf8" });
}

const SUCCESS = { status: 0, stderr: "" };
const REFUSED = { status: 1, stderr: expect.stringContaining("The request is invalid") };

const AWKWARD = [
  `it's "quoted" \\ $HOME $(touch ran) \`touch ran\` !! * ; %s`,
  "a\nPATCH\ntouch ran\n",
  "<b>&amp;</b>\t\r\b\f\u0000\u001b[31m",
  "é 日本語 🎉 \u007f\u0085\u00a0\u2028\u2029\u202e\ufeff\uffff",
  " # not: a comment ",
  "no",
  "",
];

test.each(["sh", "bash"])("awkward values arrive as they are, through %s", async (shell) => {
  const namespace = await cluster.namespace();
  const map = (values) =>
    inNamespace(namespace, configMap("web", Object.fromEntries(values.map((value, n) => [`k${n}`, value]))));
  const after = map([...AWKWARD.slice(1), ...AWKWARD.slice(0, 2)]);
  after.metadata.annotations = { "example.com/a.b": AWKWARD[0] };
  const run = await commandFor(map(AWKWARD), after);

  expect(run(shell)).toMatchObject(SUCCESS);
  const { data, metadata } = await admin.get(after);
  expect([data, metadata.annotations]).toEqual([after.data, after.metadata.annotations]);
  expect(existsSync(join(dir, "ran"))).toBe(false);
});

test("a name may start with a dash, and hold quotes and spaces", async () => {
  const name = `--all it's $(touch ran), ${await cluster.namespace()}`;
  const role = (verbs) => ({
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRole",
    metadata: { name },
    rules: [{ apiGroups: [""], resources: ["pods"], verbs }],
  });
  const run = await commandFor(role(["get"]), role(["get", "list"]));

  expect(run()).toMatchObject(SUCCESS);
  expect(run()).toMatchObject(REFUSED);
  expect((await admin.get(role())).rules[0].verbs).toEqual(["get", "list"]);
});

test("a patch may be larger than any argument", async () => {
  const namespace = await cluster.namespace();
  const map = (letter) => inNamespace(namespace, configMap("large", { file: letter.repeat(600_000) }));
  expect((await commandFor(map("a"), map("b")))()).toMatchObject(SUCCESS);
  expect((await admin.get(map(""))).data).toEqual(map("b").data);
});

test("a custom resource keeps its nulls, fractions and 64-bit integers", async () => {
  const namespace = await cluster.namespace();
  const group = `${namespace}.example.com`;
  await cluster.installCrd(widgetCrd(group));
  const thing = (spec) => inNamespace(namespace, widget(group, "one", spec));
  const after = thing({ list: [1e21, null, { a: [null, 2] }, 0.1], id: 9007199254740995n, "~/": 2 });
  const run = await commandFor(thing({ list: [1e21, null, { a: [null, 1] }], id: 9007199254740993n, "~/": 1 }), after);

  expect(run()).toMatchObject(SUCCESS);
  expect((await admin.get(after)).spec).toEqual(after.spec);
});

const deployment = (namespace, containers) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace },
  spec: {
    selector: { matchLabels: { app: "web" } },
    template: { metadata: { labels: { app: "web" } }, spec: { containers } },
  },
});
const CONTAINERS = "/spec/template/spec/containers";
const env = (...names) => names.map((name) => ({ name, value: "1" }));

test.each([
  ["a container moved in ahead", { op: "add", path: `${CONTAINERS}/0`, value: { name: "proxy", image: "app:1" } }],
  ["a variable moved in ahead", { op: "add", path: `${CONTAINERS}/0/env/0`, value: env("Z")[0] }],
  ["the flag before a value changed", { op: "replace", path: `${CONTAINERS}/0/args/0`, value: "--trace" }],
  ["the value was hotfixed", { op: "replace", path: `${CONTAINERS}/0/image`, value: "app:hotfix" }],
  ["the new field was set", { op: "add", path: `${CONTAINERS}/0/workingDir`, value: "/hotfix" }],
])("the command writes nothing once %s", async (_, edit) => {
  const namespace = await cluster.namespace();
  const before = deployment(namespace, [{ name: "app", image: "app:1", args: ["--log", "on"], env: env("A", "B") }]);
  const container = { name: "app", image: "app:2", args: ["--log", "off"], env: env("B"), workingDir: "/app" };
  const run = await commandFor(before, deployment(namespace, [container]));
  const { spec } = await admin.patch(before, "json", [edit]);

  expect(run()).toMatchObject(REFUSED);
  expect((await admin.get(before)).spec).toEqual(spec);
});

test("unrelated changes do not stop the command, and its own edits may shift a list", async () => {
  const namespace = await cluster.namespace();
  const [old, app] = ["old", "app"].map((name) => ({ name, image: "app:1", env: env("A", "B", "C") }));
  const after = deployment(namespace, [{ name: "app", image: "app:2", env: env("N", "B", "D", "E") }]);
  const run = await commandFor(deployment(namespace, [old, app]), after);
  await admin.patch(after, "merge", { metadata: { labels: { team: "shop" } }, spec: { replicas: 5 } });

  expect(run()).toMatchObject(SUCCESS);
  expect((await admin.get(after)).spec).toMatchObject({ ...after.spec, replicas: 5 });
});

test("the command leaves alone another object of the same name", async () => {
  const namespace = await cluster.namespace();
  const map = (mode) => inNamespace(namespace, configMap("web", { mode }));
  const run = await commandFor(map("old"), map("new"));
  await admin.delete(map("old"));
  await admin.create(map("old"));
  expect(run()).toMatchObject(REFUSED);
});
