import { expect } from "playwright/test";
import { test } from "./fixtures";
import { alert, button, expectAccessible, expectFitsAPhone, open, rows } from "./reviewer";

test("the inbox gives each change's reason and age, counts what it cannot plan, and leads with the revision", async ({
  page,
  app,
  driftgate,
}) => {
  await open(page, "/");
  await expect(page.getByText("driftgate serve --kubeconfig FILE --discover")).toBeVisible();
  await expectAccessible(page);

  const wordy = app.configMap("wordy", {});
  wordy.metadata.annotations = { "driftgate.io/note": "A long note. ".repeat(60) };
  await app.change(
    [app.configMap("web", { mode: "old" })],
    [app.configMap("web", { mode: "new" }), wordy, app.configMap("bad", { "not a key": "" })],
  );
  await expect(rows(page)).toHaveCount(2);
  await expect(rows(page).filter({ hasText: "/web" })).toContainText(/Update.*data\.mode.*just now/);
  expect((await rows(page).filter({ hasText: "/wordy" }).boundingBox()).height).toBeLessThan(80);
  await expect(page.getByRole("link", { name: "1 invalid object" })).toBeInViewport();

  const { revisionId } = await driftgate.api.get(`/sources/${app.namespace}`);
  const revision = page.getByRole("link", { name: `${app.namespace}: 2 changes waiting` });
  await expect(revision).toHaveAttribute("href", `/revisions/${revisionId}`);
  await expectAccessible(page);
  await expectFitsAPhone(page);
});

test("a list that is loading, or has failed to, does not look empty", async ({ page, app, tolerated }) => {
  tolerated.push(/ERR_FAILED/);
  await app.push([]);
  await open(page, "/?view=rejected");
  const held = [];
  await page.route("**/api/v1/reconciliations?*state=pending*", (route) => held.push(route));
  await page.getByRole("link", { name: "Waiting" }).click();
  await expect(page.getByRole("progressbar", { name: "Loading the list" })).toBeVisible();

  await expect.poll(() => held.length).toBeGreaterThan(0);
  await page.route("**/api/v1/reconciliations?*", (route) => route.abort());
  for (const route of held) await route.abort();
  await expect(alert(page, "could not be loaded")).toBeVisible();

  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(page.getByRole("heading", { name: "No manifests are loaded yet" })).toBeVisible();
});

test("filters count what they would give, combine, and are undone by Back", async ({ page, app }) => {
  const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name: app.namespace } };
  await app.change(
    [app.configMap("web", { mode: "old" })],
    [app.configMap("web", { mode: "new" }), app.configMap("new", {}), role],
  );
  const filter = (name) => page.getByRole("combobox", { name });
  await open(page, "/");
  await expect(filter("Kind").getByRole("option")).toHaveText(["All kinds", "ClusterRole (1)", "ConfigMap (2)"]);
  await filter("Cluster").selectOption({ index: 1 });
  await filter("Source").selectOption({ label: `${app.namespace} (3)` });
  await filter("Verdict").selectOption({ label: "Create (2)" });
  await expect(filter("Kind").getByRole("option")).toHaveText(["All kinds", "ClusterRole (1)", "ConfigMap (1)"]);

  await page.getByLabel("Select all").check();
  await filter("Namespace").selectOption({ label: "Cluster-scoped (1)" });
  await expect(rows(page)).toHaveText([/ClusterRole/]);
  await expect(button(page, "Approve…")).toHaveCount(0);
  await page.reload();
  await expect(rows(page)).toHaveText([/ClusterRole/]);
  await expect(page.getByRole("link", { name: "Waiting 1" })).toBeVisible();

  await page.goBack();
  await expect(rows(page)).toHaveCount(2);
  await expect(filter("Namespace")).toHaveValue("");

  await open(page, "/?kind=Nothing&verdict=nonsense&view=nonsense&row=x&at=-4");
  await expect(filter("Kind")).toHaveValue("Nothing");
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(rows(page)).toHaveCount(3);
});
