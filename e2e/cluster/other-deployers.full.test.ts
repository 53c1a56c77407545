import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { renderersFolder } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";

const cluster = sharedCluster();
const { admin, kubectl, kubeconfig } = cluster;
const settings = (shared, theirs) => configMap("settings", { shared, theirs });

async function helmIn(namespace) {
  const chart = folderForTest();
  mkdirSync(join(chart, "templates"));
  writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
  const helm = join(await renderersFolder(), "helm");
  return (object, ...flags) => {
    writeFileSync(join(chart, "templates", "object.yaml"), JSON.stringify(object));
    const args = ["upgrade", "--install", "shop", chart, "--server-side=true", "-n", namespace, ...flags];
    return promisify(execFile)(helm, args, { env: { HOME: chart, KUBECONFIG: kubeconfig } });
  };
}

function kubectlIn(...how) {
  return (namespace) =>
    (object, ...flags) =>
      kubectl(["apply", ...how, ...flags, "-n", namespace, "-f", "-"], JSON.stringify(object));
}

test.each([
  ["helm upgrade", helmIn, true],
  ["kubectl apply --server-side", kubectlIn("--server-side"), true],
  ["kubectl apply", kubectlIn(), false],
])("%s goes on working on an object that Driftgate has written", async (_, deployerIn, isServerSide) => {
  const namespace = await cluster.namespace();
  const deploy = await deployerIn(namespace);
  const gate = await startTestEngine({ kubeconfig, namespace });
  const liveData = async () => (await admin.get(inNamespace(namespace, settings()))).data;
  await deploy(settings("1", "1"));
  await gate.push([settings("2", "1")]);
  expect((await gate.apply("settings")).state).toBe("applied");

  await deploy(settings("2", "2"));
  expect(await liveData()).toEqual({ shared: "2", theirs: "2" });

  // Server-side apply protects any other manager's value, and so Driftgate's too.
  if (isServerSide) await expect(deploy(settings("3", "2"))).rejects.toThrow(/conflict with .{1,2}driftgate/);
  await deploy(settings("3", "2"), ...(isServerSide ? ["--force-conflicts"] : []));
  expect(await liveData()).toEqual({ shared: "3", theirs: "2" });
});
