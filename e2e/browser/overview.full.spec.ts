import { expect } from "playwright/test";
import { test } from "./fixtures";
import { expectAccessible, expectFitsAPhone, open, rows } from "./reviewer";

const panel = (page, name) => page.getByRole("region", { name, exact: true });

test("the overview follows a hand edit, and each figure leads to its list", async ({ page, app, cluster }) => {
  await open(page, "/");
  await page.getByRole("navigation", { name: "Main" }).getByRole("link").first().click();
  await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText("--discover");

  const objects = ["a", "b", "c", "d", "e"].map((name) => app.configMap(name, { level: "1" }));
  await app.change(objects, objects);
  await expect(panel(page, "In sync")).toContainText("100% of 5 objects");
  await expect(panel(page, "Oldest drift")).toContainText("Nothing has drifted");
  await expectAccessible(page);

  await cluster.admin.patch(objects[0], "merge", { data: { level: "2" } }, { manager: "kubectl-edit" });
  await cluster.admin.patch(objects[1], "merge", { data: { level: null } }, { manager: "kubectl-edit" });
  await expect(panel(page, "In sync")).toContainText("60% of 5 objects");
  await expect(panel(page, "Drift")).toContainText("2 fields in 2 objects");
  await expectAccessible(page);
  await expectFitsAPhone(page);

  const drifts = page.getByRole("list", { name: "Drift" }).getByRole("listitem");
  const figures = [
    ["In sync", "Out of sync 2", rows(page), 2],
    ["In sync", "In sync 3", rows(page), 3],
    ["By deployer", "Your own sources", rows(page), 5],
    ["By namespace", /^2$/, rows(page), 2],
    ["Awaiting review", "2 changes", rows(page), 2],
    ["Who causes it", "kubectl-edit", drifts, 1],
    ["Who causes it", "No name recorded", drifts, 1],
    ["Drift", "2 fields in", drifts, 2],
  ];
  for (const [title, name, list, length] of figures) {
    await panel(page, title).getByRole("link", { name }).click();
    await expect(list).toHaveCount(length);
    await page.goBack();
  }

  await page.getByRole("link", { name: "30 d" }).click();
  await page
    .getByRole("group", { name: "Drift over time" })
    .getByRole("link", { name: /-\d\d UTC: / })
    .last()
    .click();
  await expect(drifts.filter({ hasText: `${app.namespace}/a` })).toContainText("By kubectl-edit");
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await page.getByRole("link", { name: "remove this filter" }).click();
  await expect(page).toHaveURL("/drift?view=all");
});

test("a stream of changes costs the overview a request every two seconds at most", async ({ page, app }) => {
  await open(page, "/overview");
  const began = Date.now();
  let asked = 0;
  page.on("request", (request) => request.url().includes("/api/v1/summary") && asked++);
  const objects = [];
  while (objects.length < 12) {
    objects.push(app.configMap(`map-${objects.length}`, {}));
    await app.push(objects);
  }
  await expect(panel(page, "Awaiting review")).toContainText("12 changes");
  expect(asked).toBeLessThanOrEqual((Date.now() - began) / 2000 + 1);
});
