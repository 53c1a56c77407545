import { copyFileSync, createReadStream } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { declarePolicies } from "../../lib/review/enforce";
import { backUp, restore } from "../../lib/upkeep/backup";
import { spawnDriftgate, startServe } from "../support/driftgate";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { signIn } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;

async function run(args, env = {}) {
  const { exited, output } = spawnDriftgate(args, env);
  return { status: await exited, output: output() };
}

test("a running server's backup is restored, and an approval that was used since is not used again", async () => {
  const [proxy, namespace] = [await faultyProxy(kubeconfig), await cluster.namespace()];
  const env = { DRIFTGATE_SECRET_KEY: "k".repeat(32) };
  const first = await startServe({ kubeconfig: proxy.kubeconfigFor(), env });
  onTestFinished(() => first.stop());
  const { cookie } = await signIn(first);
  await first.api.push("shop", [configMap("a", { level: "2" })], { namespace });
  const { id, digest } = await first.api.reconciliation({ name: "a" });
  const stateOn = async (server) => (await server.api.get(`/reconciliations/${id}`)).state;

  proxy.setFault((_, response) => answerStatus(response, 503, "Down"));
  await first.api.call("POST", `/reconciliations/${id}/approve`, { digest });
  const file = join(folderForTest(), "backup.db");
  expect(await run(["backup", file, "--data-dir", first.dataDir])).toMatchObject({ status: 0 });
  proxy.setFault(null);
  await until("the write", async () => (await stateOn(first)) === "applied");
  await first.stop();
  // Undone by hand, which brings back the very plan that was approved.
  await admin.delete(inNamespace(namespace, configMap("a")));

  const dataDir = folderForTest();
  expect(await run(["restore", file, "--data-dir", dataDir], { DRIFTGATE_SECRET_KEY: "x".repeat(32) })).toEqual({
    status: 2,
    output: expect.stringMatching(/^error: DRIFTGATE_SECRET_KEY is not this backup's key[^\n]+\n$/),
  });
  const restoring = spawnDriftgate(["restore", "-", "--data-dir", dataDir], env);
  createReadStream(file).pipe(restoring.child.stdin);
  expect([await restoring.exited, restoring.output()]).toEqual([0, expect.stringContaining("pending again: 1.")]);

  const second = await startServe({ kubeconfig: proxy.kubeconfigFor(), env, dataDir });
  onTestFinished(() => second.stop());
  await second.api.call("POST", "/sources/shop/refresh");
  const again = await second.api.reconciliation({ name: "a" });
  expect(again).toMatchObject({ id, digest, state: "pending", message: expect.stringContaining("restored") });
  expect(await cluster.audit.writes({ namespace, resource: "configmaps" })).toHaveLength(1);
  expect((await fetch(`${second.url}/api/v1/overview`, { headers: { cookie } })).status).toBe(401);
  expect(await second.api.approve(again)).toMatchObject({ state: "applied" });

  const streamed = spawnDriftgate(["backup", "-", "--data-dir", dataDir]);
  expect([await streamed.exited, streamed.output().slice(0, 15)]).toEqual([0, "SQLite format 3"]);
});

test("half a quorum in a backup counts for nothing after a restore", async () => {
  const [namespace, dataDir, file] = [await cluster.namespace(), folderForTest(), join(folderForTest(), "backup.db")];
  const person = (name) => ({ person: name, name, email: null, groups: [], grants: [] });
  const first = await startTestEngine({ kubeconfig, namespace });
  await declarePolicies(first.store, [{ name: "two", match: {}, approvals: 2 }]);
  await first.push([configMap("a", {})]);
  await first.decide("approve", await first.open("a"), person("first"));
  await backUp(first.dataDir, file);
  await first.stop();

  copyFileSync(join(first.dataDir, "secret.key"), join(dataDir, "secret.key"));
  await restore(file, { dataDir });
  const second = await startTestEngine({ kubeconfig, dataDir });
  expect((await second.open("a")).approval.approvers).toEqual([]);
  expect(await second.decide("approve", await second.open("a"), person("second"))).toMatchObject({ state: "pending" });
});

test.each([
  ["stands", "resolved"],
  ["was undone", "pending"],
])("a write that was in flight at the backup, and %s, is %s after a restore", async (fate, state) => {
  const [namespace, dataDir, file] = [await cluster.namespace(), folderForTest(), join(folderForTest(), "backup.db")];
  const first = await startTestEngine({
    kubeconfig,
    namespace,
    intercept: (real) => ({
      async create(object, options) {
        if (!options.dryRun && object.kind === "ConfigMap") await backUp(first.dataDir, file);
        return real.create(object, options);
      },
    }),
  });
  await first.push([configMap("a", {})]);
  const applied = await first.apply("a");
  await first.stop();
  if (fate === "was undone") await admin.delete(inNamespace(namespace, configMap("a")));

  copyFileSync(join(first.dataDir, "secret.key"), join(dataDir, "secret.key"));
  expect(await restore(file, { dataDir })).toBe(1);
  const second = await startTestEngine({ kubeconfig, dataDir });
  await second.sources.refresh("app");
  expect(await second.reconciliation(applied.id)).toMatchObject({ state });
  expect(await cluster.audit.writes({ namespace, resource: "configmaps" })).toHaveLength(1);
});
