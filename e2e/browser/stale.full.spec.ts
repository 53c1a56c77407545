import { expect } from "playwright/test";
import { startServe } from "../support/driftgate";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { test as base } from "./fixtures";
import { alert, button, open } from "./reviewer";

const test = base.extend({
  faulty: [
    async ({ cluster }, use) => {
      let close;
      await use(await faultyProxy(cluster.kubeconfig, { closeWith: (given) => (close = given) }));
      close();
    },
    { scope: "worker" },
  ],
  driftgate: [
    async ({ faulty }, use) => {
      const driftgate = await startServe({ kubeconfig: faulty.kubeconfigFor() });
      await use(driftgate);
      await driftgate.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("a review says that it is stale while its kind cannot be read, and then catches up", async ({
  page,
  app,
  cluster,
  faulty,
}) => {
  await app.change([app.configMap("web", { level: "1" })], [app.configMap("web", { level: "2" })]);
  await open(page, await app.reviewOf("web"));

  faulty.setFault(
    ({ url }, response) => url.includes("configmaps") && answerStatus(response, 500, "etcd has no leader"),
  );
  faulty.dropWatches();
  await expect(alert(page, "has a problem")).toContainText("Changes to ConfigMap objects cannot be followed");
  await expect(alert(page, "This plan may be stale")).toContainText("etcd has no leader");

  await cluster.admin.patch(app.configMap("web"), "merge", { data: { level: "3" } }, { manager: "kubectl-edit" });
  faulty.setFault(null);
  await expect(alert(page, "The plan has changed")).toBeVisible();
  await expect(alert(page, "stale")).toHaveCount(0);
});

test("every page says that the cluster has changed, until an admin confirms it", async ({ page, app, faulty }) => {
  await app.change([app.configMap("web", { level: "1" })], [app.configMap("web", { level: "2" })]);
  await open(page, "/sources");

  const stranger = JSON.stringify({ apiVersion: "v1", kind: "Namespace", metadata: { name: "kube-system", uid: "2" } });
  faulty.setFault(({ url }, response) => url.endsWith("/namespaces/kube-system") && response.end(stranger));
  faulty.dropWatches();
  await expect(alert(page, "Cluster proxy needs confirming")).toContainText("now leads to another cluster");
  await open(page, await app.reviewOf("web"));
  await button(page, "Confirm…").click();
  await expect(button(page, "Confirm the cluster")).toBeDisabled();
  await page.getByLabel("Type proxy to confirm").fill("proxy");
  await button(page, "Confirm the cluster").click();
  await expect(alert(page, "needs confirming")).toHaveCount(0);
  await expect(alert(page, "stale")).toHaveCount(0);
});
