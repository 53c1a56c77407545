import { expect } from "playwright/test";
import { test, watchForFaults } from "./fixtures";
import { alert, button, chosenField, expectAccessible, fields, line, open, rows } from "./reviewer";

/** Changes far enough apart that no screen shows the first and the last, with one long unchanged run. */
async function longChange(app) {
  const data = (value) => ({
    ...Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`a-${n}`, "same"])),
    ...Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`b-${String(n).padStart(2, "0")}`, value])),
    "z.last": value,
  });
  await app.change([app.configMap("web", data("old"))], [app.configMap("web", data("new"))]);
  return app.reviewOf("web");
}

test("a copied link opens the same field for someone else, after signing in", async ({
  page,
  context,
  browser,
  app,
  driftgate,
  faults,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, await longChange(app));
  await fields(page).filter({ hasText: "z.last" }).click();
  await button(page, "Copy link").click();
  await expect(button(page, "Copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const elsewhere = await browser.newContext();
  await watchForFaults(elsewhere, driftgate.url, faults);
  const other = await elsewhere.newPage();
  await other.goto(link);
  await other.getByLabel("Token").fill(driftgate.token);
  await button(other, "Sign in").click();

  await expect(other).toHaveURL(link);
  await expect(chosenField(other)).toContainText('data["z.last"]');
  await expect(chosenField(other)).toBeInViewport();
  await expect(line(other, "desired", "z.last: new")).toBeInViewport();
  await elsewhere.close();
});

test("a line chooses its field, and Back and reload restore the choice", async ({ page, app }) => {
  await open(page, await longChange(app));
  await expect(page.getByText(/^\d+ hidden lines$/).first()).toBeVisible();
  await line(page, "observed", "b-01: old").click();
  await expect(page).toHaveURL(/\?field=data\.b-01$/);
  await fields(page).filter({ hasText: "z.last" }).click();
  await expect(line(page, "observed", "z.last: old")).toBeInViewport();

  for (const restore of [() => page.goBack(), () => page.reload()]) {
    await restore();
    await expect(chosenField(page)).toContainText("data.b-01");
    await expect(line(page, "observed", "b-01: old")).toBeInViewport();
  }
});

test("the objects page keeps its filter and search in the address", async ({ page, app }) => {
  await app.change(
    [app.configMap("web", {})],
    ["web", "web-new", "other"].map((name) => app.configMap(name, {})),
  );
  await open(page, "/objects");
  await page.getByRole("link", { name: "Create 2" }).click();
  await page.getByRole("searchbox").pressSequentially("/web");
  await expect(page).toHaveURL("/objects?verdict=create&q=%2Fweb");
  await expect(rows(page)).toHaveText([/web-new/]);

  await open(page, page.url());
  await expect(rows(page)).toHaveText([/web-new/]);
  await page.getByRole("searchbox").fill("nothing");
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("");
  await expect(rows(page)).toHaveCount(3);
  await expectAccessible(page);
});

test("the sign-in link signs in by itself, and leaves no token in the history", async ({
  page,
  context,
  driftgate,
  tolerated,
}) => {
  tolerated.push(/status of 401/);
  await context.clearCookies();
  await page.goto("/sign-in?next=//other.invalid#token=wrong");
  await expect(alert(page, "token")).toBeVisible();
  expect(page.url()).not.toContain("token");
  await expectAccessible(page);

  await page.goto(`${page.url()}#token=${driftgate.token}`);
  await expect(page).toHaveURL("/");
  await expect(page.getByRole("heading", { name: "Inbox" })).toBeVisible();
  const history = await page.evaluate(() => navigation.entries().map((entry) => entry.url));
  expect(history.join()).not.toContain("token");
});
