import { expect } from "playwright/test";
import { freePort } from "../../lib/sandbox/control-plane";
import { startServe } from "../support/driftgate";
import { applyGateManifest } from "../support/gate";
import { until } from "../support/until";
import { test as base } from "./fixtures";
import { alert, button, diffIsDrawn, expectAccessible, expectFitsAPhone, open, rows, status } from "./reviewer";

const test = base.extend({
  driftgate: [
    async ({ cluster }, use) => {
      const server = await startServe({
        kubeconfig: cluster.kubeconfig,
        args: ["--gate-port", String(await freePort())],
      });
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

const REQUESTER = "system:serviceaccount:kube-system:deployment-controller";

test("a Deployment's rollout is held at a gate on ReplicaSets, and goes through once approved", async ({
  page,
  tolerated,
  cluster,
  driftgate: { api },
}) => {
  test.skip(!cluster.hasControllers);
  test.setTimeout(180_000);
  // The form asks whether the name is taken.
  tolerated.push(/status of 404/);
  const { admin } = cluster;
  const namespace = await cluster.namespace();
  const labels = { app: "web" };
  const web = (image) => ({
    ...{ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace } },
    spec: {
      ...{ replicas: 1, selector: { matchLabels: labels }, strategy: { type: "Recreate" } },
      template: { metadata: { labels }, spec: { containers: [{ name: "web", image }] } },
    },
  });
  async function running() {
    const { items } = await admin.send("GET", `/api/v1/namespaces/${namespace}/pods`);
    return items.map(({ spec }) => spec.containers[0].image);
  }
  await admin.apply(web("web:1"));
  await expect.poll(running).toEqual(["web:1"]);

  await open(page, "/sources");
  await button(page, "Add source").click();
  await page.getByLabel("Name", { exact: true }).fill("rollouts");
  await page.getByLabel("Type").selectOption("gate");
  await page.getByLabel("Namespaces").fill(namespace);
  await page.getByLabel("Kinds").fill("ReplicaSet.apps");
  await page.getByLabel("Mode").selectOption("hold");
  await page.getByLabel("While Driftgate is down").selectOption("Fail");
  await button(page, "Save").click();
  await expect(page.getByText("Holds writes until they are approved")).toBeVisible();
  await expect(button(page, "Refresh")).toHaveCount(0);
  const remove = await applyGateManifest(cluster, await api.get("/sources/rollouts/gate-manifest"));

  // The controller backs off, and any change to its Deployment makes it try at once.
  const nudge = () => admin.patch(web(), "merge", { metadata: { labels: { nudged: String(Date.now()) } } });
  async function review(summary) {
    await open(page, "/");
    const row = rows(page).filter({ hasText: summary });
    await expect(row).toContainText(`Requested by ${REQUESTER}`);
    await row.getByRole("link").click();
    await expect(page.getByText(`requested by ${REQUESTER}`)).toBeVisible();
    await diffIsDrawn(page);
  }
  const goesThrough = (shown) =>
    until("the controller's retry", async () => (await nudge()) && (await shown.textContent()).includes("Applied"));

  await admin.apply(web("web:2"));
  await review("spec.replicas 1 → 0");
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await button(page, "Reject").click();
  await expect(status(page)).toHaveText("Rejected");
  const refusals = async () =>
    (await cluster.audit.writes({ user: REQUESTER, resource: "replicasets", code: 403 })).length;
  const before = await refusals();
  await until("another refusal", async () => (await nudge()) && (await refusals()) > before);
  expect(await running()).toEqual(["web:1"]);

  // While the Deployment's controller is kept from retrying, the page says what it waits for.
  await admin.apply(web("web:1"));
  await button(page, "Reopen").click();
  await button(page, "Approve 1 change").click();
  await expect(alert(page, "waiting for the controller to retry")).toBeVisible();
  await admin.apply(web("web:2"));
  await goesThrough(status(page));

  await review("New object");
  expect(await running()).toEqual([]);
  const created = page.url();
  await open(page, "/");
  await page.getByLabel("Select all").check();
  await button(page, "Approve…").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Approve/ })
    .click();
  await goesThrough(page.getByRole("dialog"));
  await open(page, created);
  await expect.poll(running).toEqual(["web:2"]);
  await page.getByRole("link", { name: "object and timeline" }).click();
  await expect(page.getByText("No write is held.")).toBeVisible();
  await remove();
});
