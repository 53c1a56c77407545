import { expect, onTestFinished, test } from "vitest";
import { SECRET_KEY } from "../support/database";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { databaseOn, startPostgres } from "../support/postgres";
import { endPods, helmHook, pod } from "../support/releases";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;

test("a follower skips a hook, and as the new leader carries on from the one that runs", async () => {
  const [postgres, namespace] = await Promise.all([startPostgres(), cluster.namespace()]);
  onTestFinished(() => postgres.stop());
  const env = { DRIFTGATE_DATABASE_URL: await databaseOn(postgres.url), DRIFTGATE_SECRET_KEY: SECRET_KEY };
  const start = async () => {
    const server = await startServe({ kubeconfig, env });
    onTestFinished(() => server.stop("SIGKILL"));
    return server;
  };
  const [leader, { api }] = [await start(), await start()];

  const hooks = ["backup", "migrate"].map((name) => helmHook(pod(name), "pre-install"));
  const { revisionId } = await api.push("shop", [...hooks, configMap("settings", {})], { namespace });
  const path = `/revisions/${revisionId}`;
  await api.call("POST", `${path}/steps/${(await api.get(path)).steps[0].id}/skip`, { reason: "Taken by hand" });
  const { items } = await api.get("/reconciliations?state=pending");
  await api.call("POST", "/reconciliations/approve", { items: items.map(({ id, digest }) => ({ id, digest })) });
  await until("the hook", () => admin.get(inNamespace(namespace, pod("migrate"))));

  await leader.stop("SIGKILL");
  await endPods(admin, namespace, "migrate", "Succeeded");
  await until("the end", async () => (await api.get(path)).outcome === "healthy");
  const writes = await audit.writes({ namespace, user: "driftgate" });
  expect(writes.map(({ verb, name }) => `${verb} ${name}`)).toEqual(["create migrate", "create settings"]);
});
