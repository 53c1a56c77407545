import { expect } from "playwright/test";
import { test } from "./fixtures";
import { button, currentRow, expectAccessible, open, rows, status } from "./reviewer";

const maps = (app, mode) => ["web-a", "web-b", "web-c", "web-d", "other"].map((name) => app.configMap(name, { mode }));

async function press(page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

const nameOn = async (page) => currentRow(page).locator("strong").textContent();

test("keys alone search, move, open, approve, come back to the next row, select and reject", async ({ page, app }) => {
  await app.change(maps(app, "old"), maps(app, "new"));
  await open(page, "/");
  await press(page, "/");
  await page.keyboard.type("/web-");
  await press(page, "Enter");
  await expect(rows(page)).toHaveCount(4);
  const [first, second, third, fourth] = await rows(page).locator("strong").allTextContents();

  await press(page, "j", "j", "j", "k");
  await expect(page.getByRole("link", { name: second })).toBeFocused();
  await press(page, "Enter");
  await expect(page.getByRole("heading", { level: 1 })).toContainText(second);
  await button(page, "Approve 1 change").press("Enter");
  await expect(status(page)).toHaveText("Applied");

  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("/web-");
  await expect(page.getByRole("link", { name: third })).toBeFocused();
  await press(page, "a");
  await expect(page.getByRole("dialog", { name: "Approve 1 object" })).toContainText(third);
  await press(page, "Enter");
  await expect(page.getByRole("dialog")).toContainText("Applied");
  await expect.poll(() => nameOn(page)).toBe(fourth);
  await press(page, "Escape");
  await expect(page.getByRole("link", { name: fourth })).toBeFocused();

  await press(page, "x", "k", "x", "r");
  await expect(page.getByRole("dialog", { name: "Reject 2 objects" })).toBeVisible();
  await page.keyboard.type("a jar? go history");
  await press(page, "Enter");
  await expect(page.getByRole("dialog")).toHaveAccessibleName("2 of 2 rejected");
  await press(page, "Escape", "g", "h");
  await expect(page.getByRole("list", { name: "History" })).toContainText("a jar? go history");

  const modes = await Promise.all([first, second, third, fourth].map(async (name) => (await app.dataOf(name)).mode));
  expect(modes).toEqual(["old", "new", "new", "old"]);
});

test("a pasted address restores the filter, the search and the row, across signing in", async ({
  page,
  context,
  app,
  driftgate,
}) => {
  await app.change(maps(app, "old"), maps(app, "new"));
  await open(page, "/?q=web-");
  await page.getByRole("combobox", { name: "Kind" }).selectOption("ConfigMap");
  await expect(page.getByRole("combobox", { name: "Kind" })).toHaveAttribute("data-active", "true");
  await expect(page.getByRole("list", { name: "Reconciliations" })).toHaveAttribute("aria-busy", "false");
  await press(page, "j", "j", "j");
  await expect(page).toHaveURL(/at=2/);
  const [address, name] = [page.url(), await nameOn(page)];

  await page.goto("about:blank");
  await context.clearCookies();
  await page.goto(address);
  await page.getByLabel("Token").fill(driftgate.token);
  await press(page, "Enter");
  await expect(page).toHaveURL(address);
  await expect(page.getByRole("combobox", { name: "Kind" })).toHaveValue("ConfigMap");
  await expect(rows(page)).toHaveCount(4);
  await expect(page.getByRole("link", { name })).toBeFocused();
});

test("? lists the keys in force, and none fires in a dialog or after a mistyped sequence", async ({ page, app }) => {
  await app.push([app.configMap("web", {})]);
  await open(page, "/");
  const help = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await press(page, "j", "g", "a", "?");
  await expect(help).toContainText("Approve");
  await expectAccessible(page);
  await press(page, "x", "a", "g", "o", "Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(rows(page).getByRole("checkbox")).not.toBeChecked();

  for (const [key, title] of Object.entries({ s: "Sources", h: "History", c: "Compare", i: "Inbox", o: "Objects" })) {
    await press(page, "g", key);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(title);
  }
  await press(page, "?");
  await expect(help).toContainText("Next row");
  await expect(help).not.toContainText("Approve");
});
