import { expect } from "playwright/test";
import { test } from "./fixtures";
import { expectAccessible, expectFitsAPhone, line, open, rows } from "./reviewer";

test("history keeps who, when and why, and leads to the diff as it was", async ({ page, app, driftgate: { api } }) => {
  const { namespace } = app;
  await app.change([app.configMap("web", { mode: "first" })], [app.configMap("web", { mode: "second" })]);
  await open(page, `/history?source=${namespace}`);
  const { id, digest, object } = await api.reconciliation({ namespace, name: "web" });
  await api.call("POST", `/reconciliations/${id}/approve`, { digest, comment: "Agreed with the shop team" });
  await expect(rows(page).first()).toContainText(/Applied.*approved by admin/);
  await app.push([app.configMap("web", { mode: "third" })]);
  await expect(rows(page).filter({ hasText: "Planned" })).toHaveCount(2);
  await expectAccessible(page);
  await expectFitsAPhone(page);

  await page.getByRole("link", { name: "Decisions" }).click();
  await page.getByRole("searchbox").fill("shop team");
  await expect(page).toHaveURL(`/history?source=${namespace}&view=decisions&q=shop+team`);
  await page.reload();
  await expect(rows(page)).toHaveText([/Approved.*\/web.*Agreed with the shop team.*by admin\d{4}-.* UTC/]);
  await rows(page).getByRole("link").click();
  await expect(line(page, "observed", "mode: first")).toBeVisible();
  await expect(line(page, "desired", "mode: second")).toBeVisible();

  await open(page, `/history?object=${object.id}`);
  await expect(rows(page)).toHaveText([/^Planned/, /^Applied/, /^Approved/, /^Planned/]);
});

test("a search that ends in the same instant as a choice of view keeps both", async ({ page }) => {
  await open(page, "/history");
  await page.getByRole("searchbox").focus();
  await page.evaluate(() => {
    document.execCommand("insertText", false, "shop");
    document.querySelector('a[href*="view=decisions"]').click();
    document.activeElement.blur();
  });
  await expect(page).toHaveURL("/history?view=decisions&q=shop");
});

test("markup in a name, a label, a comment or a rule stays text in every list", async ({
  page,
  app,
  driftgate: { api },
}) => {
  const { namespace } = app;
  const markup = "<img src=x><b>bold";
  const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role", metadata: { name: markup, namespace } };
  const rules = [{ compare: "ignore", paths: ["data"], match: { labels: { team: markup } }, reason: markup }];
  await api.push(namespace, [role], { rules });
  const { id } = await api.reconciliation({ namespace, name: markup });
  await api.call("POST", `/reconciliations/${id}/comments`, { comment: `Said ${markup}` });

  const shown = {
    "/": `${namespace}/${markup}`,
    [`/objects?${new URLSearchParams({ q: markup })}`]: `${namespace}/${markup}`,
    "/history": `Said ${markup}`,
    [`/sources/${namespace}`]: `labelled team=${markup}`,
  };
  for (const [path, text] of Object.entries(shown)) {
    await open(page, path);
    await expect(page.getByRole("main")).toContainText(text);
    await expect(page.locator('img[src="x"]')).toHaveCount(0);
  }
});
