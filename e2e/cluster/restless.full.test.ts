import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { fightIn } from "../support/fights";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();

test("a restless field is one matter, an approval of its stale plan writes nothing, and its last value shows", async () => {
  const namespace = await cluster.namespace();
  const { api, stop } = await startServe({ kubeconfig: cluster.kubeconfig });
  onTestFinished(() => stop());
  const settings = inNamespace(namespace, configMap("settings", { a: "1" }));
  await api.push("shop", [settings], { namespace });
  await api.approve(await api.reconciliation({ name: "settings" }));
  const write = (a) => cluster.admin.patch(settings, "merge", { data: { a } }, { manager: "ticker" });
  let turn = 0;
  let isOn = true;
  const ticking = (async () => {
    while (isOn) await Promise.all([write(`turn-${++turn}`), sleep(50)]);
  })();
  const fight = await fightIn(api, { namespace });
  expect(fight).toMatchObject({ type: "restless", writers: [{ manager: "ticker" }], fields: [{ path: "data.a" }] });
  await until("sixty changes", () => turn >= 60);
  expect((await api.approve(await api.reconciliation({ name: "settings" }))).state).toBe("superseded");
  isOn = false;
  await ticking;
  expect((await api.get("/reconciliations?state=applied")).items).toHaveLength(1);

  await write("last");
  await until(
    "the last value",
    async () => (await api.object({ name: "settings" })).plan.fields[0].observed === "last",
  );
  expect((await api.get("/reconciliations")).items.length).toBeLessThan(15);
  expect((await api.get("/drifts")).items).toMatchObject([{ path: "data.a", manager: "ticker" }]);
});
