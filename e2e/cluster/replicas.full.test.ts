import { pino } from "pino";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { decide } from "../../lib/review/decide";
import { declarePolicies } from "../../lib/review/enforce";
import { openPostgresStore } from "../../lib/store/db/postgres/open";
import { SECRET_KEY } from "../support/database";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { databaseOn, startPostgres } from "../support/postgres";
import { relayTo } from "../support/relay";
import { sharedCluster } from "../support/shared-cluster";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;
const TAKEOVER_MS = 20_000;
let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.stop());

/** Two replicas with a source `app`. The leader reaches the database through `relay`. */
async function startPair() {
  const [url, namespace] = [await databaseOn(postgres.url), await cluster.namespace()];
  const relay = await relayTo(url);
  const servers = [];
  for (const DRIFTGATE_DATABASE_URL of [relay.url, url]) {
    const env = { DRIFTGATE_DATABASE_URL, DRIFTGATE_SECRET_KEY: SECRET_KEY };
    const server = await startServe({ kubeconfig, env });
    onTestFinished(async () => {
      await server.stop("SIGKILL");
      expect(server.output()).not.toContain(postgres.password);
    });
    servers.push(server);
  }
  const [leader, follower] = servers;
  expect(servers.map(leads)).toEqual([true, false]);
  await follower.api.push("app", [configMap("a", { level: "1" })], { namespace });
  const pending = await follower.api.reconciliation({ source: "app" });
  return { url, leader, follower, relay, namespace, pending, writes: () => audit.writes({ namespace }) };
}

const leads = (server) =>
  server.output().lastIndexOf("This replica leads") > server.output().lastIndexOf("no longer leads");

/** Resolves once the server's event stream is open, with a function that tells whether a topic has come. */
async function listenTo({ url, token }) {
  const over = new AbortController();
  onTestFinished(() => over.abort());
  const { body } = await fetch(`${url}/api/v1/events`, {
    headers: { authorization: `Bearer ${token}` },
    signal: over.signal,
  });
  let text = "";
  const sink = new WritableStream({ write: (chunk) => void (text += chunk) });
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => undefined);
  return (topic) => text.includes(`"${topic}"`);
}

/** Gives the milliseconds from `fault` until the follower has written what was approved on it. */
async function takeover({ follower, pending }, fault) {
  const start = performance.now();
  await fault();
  expect((await follower.api.approve(pending)).state).toBe("applied");
  return performance.now() - start;
}

test("a writer that is marked on one replica is planned for on the other", async () => {
  const { follower, namespace, pending } = await startPair();
  const { api } = follower;
  await api.approve(pending);
  await admin.patch(inNamespace(namespace, configMap("a")), "merge", { data: { debug: "1" } }, { manager: "script" });
  await until("the new writer", async () => (await api.get("/writers?state=new")).items[0]?.objectCount === 1);
  await api.call("PUT", "/writers/script", { state: "person" });
  expect((await api.reconciliation({ source: "app" })).plan.fields).toMatchObject([{ path: "data.debug" }]);
});

test("only the replica that runs an engine reports its metrics", async () => {
  const { leader, follower } = await startPair();
  async function seriesOf({ url, token }) {
    const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
    return (await response.text()).replace(/cluster="[^"]*",?/g, "").match(/^driftgate_.*/gm);
  }
  expect(await seriesOf(follower)).toEqual(["driftgate_engine_up{} 0", "driftgate_log_lines_dropped_total 0"]);
  expect(await seriesOf(leader)).toEqual(
    expect.arrayContaining([
      "driftgate_engine_up{} 1",
      'driftgate_reconciliations{state="pending"} 1',
      'driftgate_writes_total{outcome="applied"} 0',
    ]),
  );
});

test("either replica serves everything, approvals that race cause one write, and kill -9 hands over", async ({
  annotate,
}) => {
  const { leader, follower, namespace, pending, writes } = await startPair();
  const heard = [await listenTo(leader), await listenTo(follower)];
  const approvals = [leader, follower, leader, follower].map(({ api }) =>
    api.request("POST", `/reconciliations/${pending.id}/approve`, { digest: pending.digest }),
  );
  expect((await Promise.all(approvals)).map(({ status }) => status)).toContain(200);
  await until("the write", async () => (await follower.api.get(`/reconciliations/${pending.id}`)).state === "applied");
  await until("both streams to tell of it", () => heard.every((has) => has("reconciliations") && has("health")));
  expect(await writes()).toHaveLength(1);
  expect((await leader.api.get("/history?type=approved")).items).toHaveLength(1);

  const { api } = follower;
  await admin.apply(inNamespace(namespace, configMap("a", { level: "2" })));
  expect((await api.call("POST", "/sources/app/refresh")).counts.update).toBe(1);
  const object = await api.object({ source: "app" });
  expect(object.health).toMatchObject({ status: "current" });
  const keep = { objectId: object.id, path: "data.level", scope: "object" };
  expect((await api.call("POST", "/sources/app/rules/preview", keep)).items).toMatchObject([{ inSync: true }]);
  const twice = await api.request("PUT", "/sources/app/manifests", [
    configMap("b", {}),
    inNamespace(namespace, configMap("b", {})),
  ]);
  expect(twice).toMatchObject({ status: 400, body: { code: "invalid-manifest" } });

  const drift = await api.reconciliation({ source: "app" });
  const ms = await takeover({ follower, pending: drift }, () => leader.stop("SIGKILL"));
  await annotate(`Written ${Math.round(ms)} ms after kill -9`);
  expect(ms).toBeLessThan(TAKEOVER_MS);
  expect(await writes()).toHaveLength(2);
});

test("a policy that one replica declares binds the others, and half a quorum outlasts the leader", async () => {
  const { url, leader, follower, pending, writes } = await startPair();
  const { id, digest } = pending;
  const log = pino({ level: "silent" });
  const third = await openPostgresStore({ databaseUrl: url, dataDir: folderForTest(), secretKey: SECRET_KEY, log });
  onTestFinished(() => third.close());
  const approveAs = (name) => decide(third, { person: name, name, groups: [], grants: [] }, id, "approve", { digest });
  await declarePolicies(third, [{ name: "two", match: {}, approvals: 2 }]);

  await approveAs("ann");
  const refused = await follower.api.request("POST", `/reconciliations/${id}/approve`, { digest });
  expect(refused.body).toMatchObject({ code: "against-policy", detail: expect.stringContaining("no person") });
  await leader.stop("SIGKILL");
  await follower.api.call("POST", "/sources/app/refresh");
  expect((await follower.api.get(`/reconciliations/${id}`)).approval.needs).toBe("1 of 2");
  expect(await writes()).toEqual([]);

  await approveAs("bo");
  const applied = await until("the write", async () => (await follower.api.get("/audit?type=applied")).items[0]);
  expect(applied.by).toBe("ann and bo");
});

test("a frozen leader is replaced, and writes nothing when it thaws", async ({ annotate }) => {
  const pair = await startPair();
  const { leader, follower, writes } = pair;
  const ms = await takeover(pair, () => leader.child.kill("SIGSTOP"));
  await annotate(`Written ${Math.round(ms)} ms after SIGSTOP`);
  expect(ms).toBeLessThan(TAKEOVER_MS);

  leader.child.kill("SIGCONT");
  await until("it to step down", () => !leads(leader));
  expect((await leader.api.call("POST", "/sources/app/refresh")).counts["in-sync"]).toBe(1);
  expect(await writes()).toHaveLength(1);

  expect(await follower.stop()).toBe(0);
  await until("it to lead again", () => leads(leader));
  expect(
    (await leader.api.push("app", [configMap("a", { level: "2" })], { namespace: pair.namespace })).counts.update,
  ).toBe(1);
});

test("a leader that is cut off from the database steps down, is unready, and rejoins", async ({ annotate }) => {
  const pair = await startPair();
  const { leader, relay, writes } = pair;
  const readiness = async () => (await fetch(`${leader.url}/readyz`)).status;
  const ms = await takeover(pair, relay.freeze);
  await annotate(`Written ${Math.round(ms)} ms after the cut`);
  expect(ms).toBeLessThan(TAKEOVER_MS);
  expect(await readiness()).toBe(503);

  relay.mend();
  await until("it to rejoin", async () => !leads(leader) && (await readiness()) === 200);
  expect((await leader.api.call("POST", "/sources/app/refresh")).counts["in-sync"]).toBe(1);
  expect(await writes()).toHaveLength(1);
});

test("a replica that stalls inside a transaction loses it, and lets the others write", async () => {
  const dataDir = temporaryFolder();
  const options = {
    databaseUrl: await databaseOn(postgres.url),
    dataDir,
    secretKey: SECRET_KEY,
    log: pino({ level: "silent" }),
  };
  const [one, other] = [await openPostgresStore(options), await openPostgresStore(options)];
  onTestFinished(() => Promise.all([one.close(), other.close()]).then(() => removeFolder(dataDir)));
  const add =
    (name) =>
    ({ db }) =>
      db.insertInto("clusters").values({ name }).execute();

  const stalled = one.transaction(async (transaction) => {
    await add("lost")(transaction);
    await other.transaction(add("other"));
  });
  await expect(stalled).rejects.toThrow();
  await one.transaction(add("later"));
  const rows = await one.db.selectFrom("clusters").select("name").orderBy("name").execute();
  expect(rows).toEqual([{ name: "later" }, { name: "other" }]);
});
