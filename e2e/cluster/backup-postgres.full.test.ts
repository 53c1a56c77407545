import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { SECRET_KEY } from "../support/database";
import { apiClient } from "../support/api-client";
import { spawnDriftgate, startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { databaseOn, query, startPostgres } from "../support/postgres";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.stop());

const envOf = (url) => ({ DRIFTGATE_DATABASE_URL: url, DRIFTGATE_SECRET_KEY: SECRET_KEY });
const tool = async (name, ...args) => (await promisify(execFile)(join(postgres.bin, name), args)).stdout;

async function run(url, ...args) {
  const { exited, output } = spawnDriftgate([...args, "--data-dir", folderForTest()], envOf(url));
  return { status: await exited, output: output() };
}

test("a dump is restored whole, its approvals are void, and a restart is not taken for a restore", async () => {
  const [proxy, namespace] = [await faultyProxy(cluster.kubeconfig), await cluster.namespace()];
  const [live, restored] = [await databaseOn(postgres.url), await databaseOn(postgres.url)];
  async function serve(url, args = []) {
    const server = await startServe({ kubeconfig: proxy.kubeconfigFor(), env: envOf(url), args });
    onTestFinished(() => server.stop());
    return server;
  }
  const first = await serve(live);
  await first.api.push("shop", [configMap("a", { level: "2" })], { namespace });
  const { id, digest } = await first.api.reconciliation({ name: "a" });
  const { token } = await first.api.call("POST", "/tokens", { name: "ci", role: "viewer" });
  const link = (await first.api.call("POST", "/shares", { reconciliationId: id })).url.split("/").at(-1);

  proxy.setFault((_, response) => answerStatus(response, 503, "Down"));
  await first.api.call("POST", `/reconciliations/${id}/approve`, { digest });
  const dump = join(folderForTest(), "driftgate.dump");
  await tool("pg_dump", "--format=custom", `--file=${dump}`, live);
  proxy.setFault(null);
  await until("the write", async () => (await first.api.get(`/reconciliations/${id}`)).state === "applied");
  await first.stop();
  // Undone by hand, which brings back the very plan that was approved.
  await cluster.admin.delete(inNamespace(namespace, configMap("a")));

  await tool("pg_restore", "--single-transaction", "--no-owner", `--dbname=${restored}`, dump);
  await expect(query(restored, "delete from history")).rejects.toThrow("append-only");
  const second = await serve(restored);
  expect((await apiClient(second.url, token).request("GET", "/me")).status).toBe(401);
  expect((await second.api.request("GET", `/shared/${link}`)).status).toBe(404);
  await second.api.call("POST", "/sources/shop/refresh");
  const again = await second.api.reconciliation({ name: "a" });
  expect(again).toMatchObject({ id, digest, state: "pending" });
  expect(await cluster.audit.writes({ namespace, resource: "configmaps" })).toHaveLength(1);
  expect(await second.api.approve(again)).toMatchObject({ state: "applied" });
  await second.stop();

  await query(restored, "vacuum (full, freeze)");
  await query(
    restored,
    "insert into history (id, type, created_at, search, summary) values ('0', 'signed-in', '2001-01-01', '', '')",
  );
  const config = join(folderForTest(), "driftgate.yaml");
  writeFileSync(config, "retention: { days: 30 }");
  const third = await serve(restored, ["--config", config]);
  const entries = async (type) => query(restored, "select from history where type = $1", [type]);
  await until("retention to run", async () => (await entries("trimmed")).length === 1);
  expect([(await entries("restored")).length, (await entries("signed-in")).length]).toEqual([1, 0]);
  await third.stop();

  expect(await run(restored, "after-restore")).toMatchObject({ status: 0 });
  expect(await entries("restored")).toHaveLength(2);
  expect(await run(restored, "backup", "-")).toEqual({ status: 2, output: expect.stringContaining("Use pg_dump") });

  await query(restored, "insert into kysely_migration values ('9999-future', '2099-01-01T00:00:00.000Z')");
  // Each dump has a random key of its own.
  const content = async () => (await tool("pg_dump", restored)).replace(/^\\(un)?restrict .*/gm, "");
  const before = await content();
  const refused = await run(restored, "serve", "--port", "0", "--kubeconfig", cluster.kubeconfig);
  expect(refused).toEqual({ status: 2, output: expect.stringContaining("error: A newer Driftgate wrote this") });
  expect(await content()).toBe(before);
});
