import { expect } from "playwright/test";
import { test } from "./fixtures";
import { button, expectAccessible, expectFitsAPhone, open } from "./reviewer";

test("an earlier revision is rolled back to in one review, and the source says so", async ({ page, app }) => {
  async function approveAll() {
    await button(page, /^Approve \d+ objects?…$/).click();
    const dialog = page.getByRole("dialog");
    await dialog.getByRole("button", { name: /^Approve \d/ }).click();
    await expect(dialog.getByRole("status")).toHaveText(/applied/i);
    await page.keyboard.press("Escape");
  }
  async function release(...objects) {
    const { revisionId } = await app.push(objects);
    await open(page, `/revisions/${revisionId}`);
    await approveAll();
    return revisionId;
  }
  const good = await release(app.configMap("web", { version: "1" }));
  await release(app.configMap("web", { version: "2" }), app.configMap("added", { a: "1" }));
  await expect(button(page, "Roll back…")).toBeHidden();

  await open(page, `/revisions/${good}`);
  await button(page, "Roll back…").click();
  await expectAccessible(page);
  await button(page, "Review the rollback").click();
  await expect(page.getByRole("main")).toContainText(/cannot undo everything.*does not remove ConfigMap \S+added/);
  expect(await app.dataOf("web")).toEqual({ version: "2" });
  await expectFitsAPhone(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.setViewportSize({ width: 1280, height: 720 });
  await approveAll();
  expect(await app.dataOf("web")).toEqual({ version: "1" });

  await open(page, `/sources/${app.namespace}`);
  await expect(page.getByRole("main")).toContainText("rolled back, so it is behind its last push");
  await expect(page.getByRole("list", { name: "Revisions" })).toContainText("Rolled back by");
});
