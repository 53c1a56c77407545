import { expect } from "playwright/test";
import { test } from "./fixtures";
import { currentRow, expectAccessible, expectFitsAPhone, open, rows } from "./reviewer";

const numbered = (app, count, prefix = "map") =>
  Array.from({ length: count }, (_, n) => app.configMap(`${prefix}-${String(n).padStart(3, "0")}`, {}));

test("a long list draws what is in view, loads as it scrolls, and holds still under live updates", async ({
  page,
  app,
}) => {
  await app.push(numbered(app, 130));
  await open(page, "/objects");
  await expect(rows(page).first()).toHaveAttribute("aria-setsize", "130");
  expect(await rows(page).count()).toBeLessThan(50);

  const last = rows(page).filter({ hasText: "map-129" });
  await expect(async () => {
    await page.mouse.wheel(0, 3000);
    await expect(last).toBeInViewport({ timeout: 500 });
  }).toPass();
  await last.getByRole("link").focus();
  await page.keyboard.press("k");
  await expect(page).toHaveURL(/row=.*&at=128$/);

  await page.reload();
  const link = page.getByRole("link", { name: "map-128" });
  await expect(link).toBeFocused();
  await expect(link).toBeInViewport();
  await expect(page.getByRole("banner")).toContainText("Live");
  const { y } = await link.boundingBox();

  await app.push([...numbered(app, 40, "earlier"), ...numbered(app, 130)]);
  await expect(currentRow(page)).toHaveAttribute("aria-posinset", "169");
  await expect.poll(async () => Math.abs((await link.boundingBox()).y - y)).toBeLessThan(2);
  await expect(link).toBeFocused();
  await expectAccessible(page);
  await expectFitsAPhone(page);

  await open(page, "/");
  await page.getByLabel("Select all").click();
  await expect(page.getByText("170 selected")).toBeVisible();
});
