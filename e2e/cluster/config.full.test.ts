import { expect, onTestFinished, test } from "vitest";
import { startConfigured, startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { writeFiles } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";

const cluster = sharedCluster();
const clusters = [{ name: "prod", kubeconfig: cluster.kubeconfig }];

async function serve(config, options) {
  const server = await startConfigured({ clusters, ...config }, options);
  onTestFinished(() => server.stop());
  return server;
}

test("declared sources follow the file from start to start, and the API cannot change them", async () => {
  const namespace = await cluster.namespace();
  await cluster.admin.apply(inNamespace(namespace, configMap("settings", { level: "1" })));
  const dataDir = folderForTest();
  const sources = [{ name: "shop", type: "push", namespace }];
  const namesIn = async ({ api }) => (await api.get("/sources")).items.map(({ name }) => name);

  const first = await serve({ sources, rules: [{ paths: ["data.level"], compare: "ignore" }] }, { dataDir });
  await first.api.call("PUT", "/sources/shop/manifests", configMap("settings", { level: "2" }));
  expect((await first.api.object({ name: "settings" })).verdict).toBe("in-sync");
  for (const [method, body] of [["PUT", { type: "push" }], ["DELETE"]])
    expect((await first.api.request(method, "/sources/shop", body)).body.detail).toContain("driftgate.yaml");
  await first.api.call("PUT", "/sources/by-hand", { type: "push" });
  await first.stop();

  const second = await serve({ sources }, { dataDir });
  expect((await second.api.reconciliation({ name: "settings" })).state).toBe("pending");
  await second.stop();

  expect(await namesIn(await serve({}, { dataDir }))).toEqual(["by-hand"]);
});

test("a start with no file keeps the policies, and one with a file that has none removes them", async () => {
  const dataDir = folderForTest();
  async function policiesOf(starting) {
    const server = await starting;
    const { items } = await server.api.get("/policies").finally(() => server.stop());
    return items.map(({ name }) => name);
  }
  expect(await policiesOf(serve({ policies: [{ name: "two", approvals: 2 }] }, { dataDir }))).toEqual(["two"]);
  expect(await policiesOf(startServe({ kubeconfig: cluster.kubeconfig, dataDir }))).toEqual(["two"]);
  expect(await policiesOf(serve({}, { dataDir }))).toEqual([]);
});

test("flags come before variables, and variables before the file", async () => {
  const config = { port: 1, publicUrl: "https://file.example.com" };
  expect((await serve(config)).output()).toContain("https://file.example.com/sign-in");
  const env = { DRIFTGATE_PUBLIC_URL: "https://variable.example.com", DRIFTGATE_PORT: "2" };
  expect((await serve(config, { env })).output()).toContain("https://variable.example.com/sign-in");
});

test("a source on a cluster that the file lacks stops the start, with its line", async () => {
  const text = `clusters: ${JSON.stringify(clusters)}\nsources:\n  - name: shop\n    type: push\n    cluster: prdo\n`;
  await expect(startConfigured(text)).rejects.toThrow(
    'driftgate.yaml:5: sources[0].cluster: There is no cluster named "prdo"',
  );
});

test("a policy for a cluster that the flags do not name stops the start", async () => {
  const config = { clusters, policies: [{ name: "two", match: { clusters: ["prod"] }, approvals: 2 }] };
  await expect(startConfigured(config, { args: ["--kubeconfig", cluster.kubeconfig] })).rejects.toThrow(
    'policies[0].match.clusters: There is no cluster named "prod"',
  );
});

test("files given by flag never replace a source that fetches its own", async () => {
  const [dataDir, path] = [folderForTest(), folderForTest()];
  writeFiles(path, { "settings.json": configMap("settings", {}) });
  const first = await serve({ roots: [path] }, { dataDir });
  await first.api.call("PUT", "/sources/files", { type: "directory", path, namespace: await cluster.namespace() });
  await first.stop();
  await expect(serve({}, { dataDir, args: ["-f", path] })).rejects.toThrow("files is a directory source");
});
