import { expect } from "playwright/test";
import { test } from "./fixtures";
import { freezeWrites } from "./freeze-writes";
import { button, open } from "./reviewer";
import { groups, labelled, times, upgrade } from "./revision-data";

const dialog = (page) => page.getByRole("dialog");

/** Confirms the open dialog by its button, waits for the outcome, and closes it. */
async function confirm(page, label: string, outcome: string) {
  await dialog(page).getByRole("button", { name: label, exact: true }).click();
  await expect(dialog(page).getByRole("status")).toHaveText(outcome);
  await page.keyboard.press("Escape");
}

test("a row, a selection and a mistaken rejection are decided by keyboard", async ({ page, app, cluster }) => {
  const names = ["a", "b", "c", "d"];
  const id = await upgrade(app, cluster, (next) =>
    names.map((name) => app.configMap(name, { mode: next ? name : "" })),
  );
  await open(page, `/revisions/${id}`);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("?");
  await expect(dialog(page)).toContainText("Approve the row");
  await press("Escape", "j", "o");
  await expect(groups(page).first().getByRole("list", { name: "Field changes" })).toContainText("empty string");
  await press("a", "Enter");
  await expect(dialog(page).getByRole("status")).toHaveText("Applied");
  await press("Escape", "j", "x", "j", "j", "x", "k", "r");
  await page.keyboard.type("Not today");
  await press("Enter");
  await expect(dialog(page).getByRole("status")).toHaveText("Rejected");
  expect(
    (await page.request.get(`/api/v1${await app.reviewOf("c")}`).then((got) => got.json())).decisions,
  ).toMatchObject([{ decision: "reject", comment: "Not today" }]);
  await press("Escape", "A");
  await confirm(page, "Approve 2 objects", "2 applied");
  expect(await Promise.all(names.map(async (name) => (await app.dataOf(name)).mode))).toEqual(["a", "b", "", "d"]);

  await button(page, "Reopen 1 object…").click();
  await confirm(page, "Reopen 1 object", "Pending");
});

test("similar changes fold into a row that says so, and opens on each", async ({ page, app, cluster }) => {
  const markup = '<img src=x onerror="alert(1)">';
  const id = await upgrade(app, cluster, (next) =>
    times(22, (index) =>
      labelled(app.configMap(`n${index}`, { page: next ? `${markup} ${index}` : "none" }), next ? "2" : "1"),
    ),
  );
  await page.setViewportSize({ width: 390, height: 844 });
  await open(page, `/revisions/${id}`);
  await expect(groups(page)).toHaveText([/22 ConfigMaps change data.*in all 22.*Not identical: 22 different changes/]);

  await button(page, "Show each").click();
  await button(page, "Show more changes (2 left)").click();
  await expect(groups(page).getByRole("insertion").filter({ hasText: "<img src=x" })).toHaveCount(22);
  await expect(page.getByRole("main").locator("img")).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await button(page, "Approve 22 objects…").click();
  await confirm(page, "Approve 22 objects", "22 applied");

  await button(page, "Export").click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: /Markdown/ }).click();
  expect((await download).suggestedFilename()).toMatch(/\.md$/);
});

test("a batch puts a failed write on top with its reason, and retries only that", async ({ page, app, cluster }) => {
  const id = await upgrade(app, cluster, (next) =>
    ["fine", "stuck"].map((name) => app.configMap(name, { mode: next ? "new" : "old" })),
  );
  const thaw = await freezeWrites(cluster.admin, app.configMap("stuck"));
  await open(page, `/revisions/${id}`);
  await button(page, "Approve 2 objects…").click();
  await button(page, "Approve 2 objects").click();
  await expect(dialog(page).getByRole("listitem")).toHaveText([/stuck Failed.*Changes are frozen/, /fine Applied/]);
  await expect(groups(page)).toContainText(/stuck: .*Changes are frozen/);

  await thaw();
  await confirm(page, "Retry 1 failed", "2 applied");
  expect(await app.dataOf("stuck")).toEqual({ mode: "new" });
});

test("a revision names the object that it dropped, whose page says that it stays", async ({ page, app }) => {
  const [kept, dropped] = ["kept", "dropped"].map((name) => app.configMap(name, { mode: "same" }));
  await app.change([kept, dropped], [kept, dropped]);
  await open(page, `/revisions/${(await app.push([kept])).revisionId}`);

  await expect(page.getByText("1 orphaned object")).toBeVisible();
  await page.getByRole("link", { name: `ConfigMap ${app.namespace}/dropped` }).click();
  await expect(page.getByText("It is left as it is.")).toBeVisible();
});
