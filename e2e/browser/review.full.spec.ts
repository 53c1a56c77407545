import { readFileSync } from "node:fs";
import { expect } from "playwright/test";
import { test } from "./fixtures";
import { button, chosenField, expectAccessible, fields, line, open, status } from "./reviewer";

test.use({ viewport: { width: 1280, height: 720 }, permissions: ["clipboard-read", "clipboard-write"] });

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test("keys move through fields and tabs, decide, go on and go back", async ({ page, app }) => {
  const maps = (value) => ["one", "two"].map((name) => app.configMap(name, { a: value, b: value }));
  await app.change(maps("old"), maps("new"));
  await open(page, "/?q=one");
  await page.getByRole("link", { name: `ConfigMap ${app.namespace}/one` }).click();

  // The keys work from inside the diff too.
  await line(page, "desired", "a: new").click();
  await page.keyboard.press("j");
  await expect(chosenField(page)).toContainText("data.b");
  await page.keyboard.press("k");
  await expect(chosenField(page)).toContainText("data.a");
  await page.keyboard.press("3");
  await expect(page).toHaveURL(/\?field=data\.a&view=patch$/);

  await page.keyboard.press("a");
  await expect(page.getByRole("dialog").getByLabel("Comment")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(status(page)).toHaveText("Applied");
  await page.keyboard.press("n");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("/two");
  await page.keyboard.press("r");
  await expect(page.getByRole("dialog").getByLabel("Comment")).toBeFocused();
  await page.keyboard.type("not yet\n");
  await expect(status(page)).toHaveText("Rejected");
  await expect(page.getByRole("list", { name: "Decisions" })).toContainText("not yet");
  await page.keyboard.press("u");
  await expect(page).toHaveURL(/\/\?q=one/);
  expect([(await app.dataOf("one")).a, (await app.dataOf("two")).a]).toEqual(["new", "old"]);
});

test("every export is copied as it is downloaded, and a Secret has no command", async ({ page, app }) => {
  const objects = (value) => [
    app.configMap("web", { mode: value }),
    { ...app.configMap("key", { key: btoa(value) }), kind: "Secret" },
  ];
  await app.change(objects("old"), objects("it's new"));
  const form = (name) => page.getByRole("list", { name: "Exports" }).getByRole("listitem").filter({ hasText: name });
  await open(page, await app.reviewOf("web"));
  await button(page, "Export").click();

  const openings = { Markdown: "### Driftgate", kubectl: "kubectl patch", "JSON Patch": "[", "Plan as JSON": "{" };
  for (const [name, opening] of Object.entries(openings)) {
    const [download] = await Promise.all([page.waitForEvent("download"), form(name).getByRole("link").click()]);
    await form(name).getByRole("button").click();
    const text = await clipboard(page);
    expect(text).toBe(readFileSync(await download.path(), "utf8"));
    expect([text.startsWith(opening), text.includes("it's new")]).toEqual([true, true]);
  }
  await expectAccessible(page);

  await open(page, await app.reviewOf("key"));
  await button(page, "Export").click();
  await expect(form("kubectl")).toContainText("Not available. A Secret's values are masked");
  await expect(form("kubectl").locator("a, button")).toHaveCount(0);
});

test("a comment reaches another reader at once, as text, and decides nothing", async ({ page, context, app }) => {
  const markup = "<img src=x><b>bold</b>";
  const long = (end) => ({ page: `${"<p>".repeat(40)}\n${end}` });
  await app.change([app.configMap("web", long("plain"))], [app.configMap("web", long(markup))]);
  const other = await context.newPage();
  for (const reader of [other, page]) await open(reader, `${await app.reviewOf("web")}?view=patch`);

  await page.keyboard.press("c");
  await page.getByLabel("New comment").fill(markup);
  await button(page, "Add comment").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toContainText(markup);
  await expect(page.getByLabel("New comment")).toHaveValue("");
  await expectAccessible(page);

  await expect(other.getByRole("list", { name: "Decisions" })).toContainText(`commented just now ${markup}`);
  await expect(button(other, "Comments 1")).toBeVisible();
  await expect(fields(other)).toContainText(markup);
  await expect(status(other)).toHaveText("Pending");
  await expect(other.locator('img[src="x"], b:text-is("bold")')).toHaveCount(0);
});
