import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { serveBehindProxy } from "../support/fault-scene";
import { startTestCluster } from "../support/test-cluster";

let cluster;
let gate;
beforeAll(async () => {
  cluster = await startTestCluster();
  gate = await serveBehindProxy(cluster);
});
afterAll(async () => void (await gate?.stop(), await cluster?.stop()));

test("the API server restarts, and later comes back from a backup", { timeout: 300_000 }, async () => {
  const [data, backup] = ["etcd", "backup"].map((name) => join(cluster.address.dir, name));
  const scene = await gate.scene();
  gate.proxy.holdWatches(scene.namespace);
  await scene.change();
  await cluster.restart(async () => {
    cpSync(data, backup, { recursive: true });
    gate.proxy.dropWatches();
    await gate.untilStale(/Cannot use the API server/);
  });
  await scene.expectRecovered();

  // Far enough that the restored cluster's own writes do not catch up.
  for (let n = 0; n < 200; n++) await scene.put(scene.map("untracked", String(n)));
  await scene.put(scene.map("edited"));
  await expect.poll(scene.verdicts, { timeout: 30_000 }).toMatchObject({ edited: "in-sync" });

  // As behind a load balancer, no request fails: the watches break, and their successors reach the new server.
  let release;
  const released = new Promise((resolve) => (release = resolve));
  gate.proxy.setFault(() => released);
  const held = gate.proxy.holdWatches("");
  await cluster.restart(async () => {
    rmSync(data, { recursive: true });
    renameSync(backup, data);
  });
  release(false);
  for (const { response } of held) response.destroy();
  await scene.expectRecovered();
});

test("watches freeze, and so would their successors", { timeout: 240_000 }, async () => {
  const scene = await gate.scene();
  gate.proxy.holdWatches(scene.namespace);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  gate.proxy.setFault(async ({ url }, response) => {
    if (!url.includes(scene.namespace)) return false;
    if (url.includes("watch=true")) return (response.writeHead(200).flushHeaders(), true);
    return released;
  });
  await scene.change();
  await gate.untilStale(/^Changes to ConfigMap and Secret objects cannot be followed/);
  expect((await scene.object("steady")).summary).toContain("froze");
  release(false);
  await scene.expectRecovered();
});
