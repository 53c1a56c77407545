import { expect } from "playwright/test";
import { test } from "./fixtures";
import { button, diffIsDrawn, expectAccessible, expectFitsAPhone, open, status } from "./reviewer";

test("an emptied source is flagged, and its delete takes the typed name", async ({ page, app, cluster, driftgate }) => {
  const web = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "web", namespace: app.namespace } };
  await cluster.admin.create(web);
  await driftgate.api.push(app.namespace, [web], { prune: true });
  const { revisionId } = await driftgate.api.push(app.namespace, [], { prune: true });

  await open(page, `/revisions/${revisionId}`);
  await expect(page.getByRole("main")).toContainText("holds no objects. This revision deletes 1 of");
  await expectAccessible(page);
  await expectFitsAPhone(page);

  const { reconciliationId } = await driftgate.api.object({ source: app.namespace, name: "web" });
  await open(page, `/reconciliations/${reconciliationId}`);
  await diffIsDrawn(page);
  await expectAccessible(page);
  await button(page, /^(Approve|Delete)/).click();
  await expect(button(page, "Delete web")).toBeDisabled();
  await page.getByLabel("Type web to confirm").fill("web");
  await button(page, "Delete web").click();
  await expect(status(page)).toHaveText("Applied");
  expect(await cluster.admin.get(web)).toBeNull();
});

test("an observer's drift is found from the inbox, and says why it has no review", async ({ page, app, driftgate }) => {
  const rules = { ignoreDifferences: [{ kind: "ConfigMap", jsonPointers: ["/data/stamp"] }] };
  await driftgate.api.push(app.namespace, [app.configMap("web", { colour: "blue" })], { mode: "observe", rules });

  await open(page, "/");
  const link = page.getByRole("link", { name: "1 object missing from the cluster" });
  await expect(link).toBeVisible();
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await link.click();
  await page.getByRole("list", { name: "Objects" }).getByRole("link", { name: /web/ }).click();
  await expect(page.getByRole("main")).toContainText("Nothing to approve. Its source only observes.");
  await diffIsDrawn(page);
  await expectAccessible(page);

  await open(page, `/sources/${app.namespace}`);
  await expect(page.getByRole("list", { name: "Rules" })).toContainText("Keep data.stamp in every ConfigMap");
});
