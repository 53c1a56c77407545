import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { runProgram } from "../../lib/sandbox/run-program";
import { startConfigured } from "../support/driftgate";
import { configMap } from "../support/engine";
import { renderersFolder } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const CHART = fileURLToPath(new URL("../../deploy/chart", import.meta.url));
const cluster = sharedCluster();

/** Installs the chart in a namespace that admits only pods of the `restricted` standard. */
async function install(values) {
  const namespace = await cluster.namespace("chart");
  await cluster.kubectl(["label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted"]);
  const home = folderForTest();
  writeFileSync(join(home, "values.json"), JSON.stringify({ image: { repository: "driftgate" }, ...values }));
  const args = ["install", "driftgate", CHART, "-n", namespace, "-f", join(home, "values.json")];
  await runProgram(join(await renderersFolder(), "helm"), args, {
    env: { HOME: home, KUBECONFIG: cluster.kubeconfig },
  });

  const get = async (kind) => JSON.parse(await cluster.kubectl(["get", kind, "-n", namespace, "-o", "json"])).items;
  const as = `--as=system:serviceaccount:${namespace}:driftgate`;
  const may = (...action) =>
    cluster.kubectl(["auth", "can-i", as, ...action]).then(
      () => true,
      () => false,
    );
  await until("the account's rights", () => may("list", "customresourcedefinitions", "-A"));

  /** Driftgate as the pod would run it, but for a kubeconfig that holds the account's token. */
  async function serve() {
    const kubeconfig = await cluster.accountKubeconfig(namespace, "driftgate");
    const file = (await get("configmaps")).find(({ metadata }) => metadata.name === "driftgate").data["driftgate.yaml"];
    const server = await startConfigured(file.replace("inCluster: true", `kubeconfig: ${kubeconfig}`));
    onTestFinished(() => server.stop());
    return server.api;
  }
  return { namespace, get, may, serve };
}

test("by default it shows differences, and can neither write nor run commands", async () => {
  const { may, serve } = await install({});
  const namespace = await cluster.namespace();
  await cluster.kubectl(["create", "configmap", "settings", "-n", namespace, "--from-literal=level=1"]);
  const api = await serve();
  await api.push("app", [configMap("settings", { level: "2" })], { namespace });

  expect((await api.object({ name: "settings" })).plan).toMatchObject({ verdict: "update", verified: false });
  expect(await may("patch", "configmaps", "-n", namespace)).toBe(false);
  expect(await may("get", "pods", "--subresource=exec", "-n", namespace)).toBe(false);
  expect(await may("get", "nodes", "--subresource=proxy")).toBe(false);
});

test("with write access to one namespace it creates, updates and prunes there, and sees no other", async () => {
  const namespace = await cluster.namespace();
  const impersonate = [{ namespace, name: "deployer" }];
  const { may, serve } = await install({ rbac: { access: "read-write", namespaces: [namespace], impersonate } });
  const api = await serve();
  const dataOf = async () =>
    (await cluster.admin.get(configMap("", {}, { metadata: { name: "settings", namespace } })))?.data;

  for (const data of [{ level: "1" }, { level: "2" }, undefined]) {
    await api.push("app", data ? [configMap("settings", data)] : [], { namespace, prune: true });
    expect((await api.approve(await api.reconciliation({ name: "settings" }))).state).toBe("applied");
    expect(await dataOf()).toEqual(data);
  }
  expect(await may("create", "events", "-n", namespace)).toBe(true);
  expect(await may("get", "secrets", "-n", "kube-system")).toBe(false);
  expect(await may("impersonate", "serviceaccounts/deployer", "-n", namespace)).toBe(true);
  expect(await may("impersonate", "serviceaccounts/default", "-n", namespace)).toBe(false);
});

test.skipIf(!cluster.hasControllers)("replicas are admitted as restricted pods, and need no volume", async () => {
  const { get } = await install({
    database: "postgresql",
    existingSecret: "driftgate",
    replicas: 2,
    ingress: { host: "driftgate.example.com", tlsSecret: "tls" },
    config: { publicUrl: "https://driftgate.example.com" },
  });
  await until("two pods", async () => (await get("pods")).length === 2);
  expect((await get("pods"))[0].spec.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);
  expect(await get("persistentvolumeclaims")).toEqual([]);
  expect(await get("ingresses")).toHaveLength(1);
});

test.each([
  [{ replicas: 2 }, "More than one replica needs database: postgresql"],
  [{ database: "postgresql" }, "needs existingSecret"],
  [{ rbac: { access: "write" } }, "/rbac/access"],
  [{ rbac: { namespace: "shop" } }, "'namespace' not allowed"],
  [{ image: { repository: "" } }, "Set image.repository"],
])("the values %j are refused", async (values, message) => {
  await expect(install(values)).rejects.toThrow(message);
});
