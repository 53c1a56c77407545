import { expect } from "playwright/test";
import { test } from "./fixtures";
import { alert, button, expectAccessible, fields, line, open, rows } from "./reviewer";

test("a page says when it is disconnected, and catches up afterwards", async ({ page, app, tolerated }) => {
  tolerated.push(/ERR_FAILED/);
  await page.route("**/api/v1/**", (route) => route.abort());
  await page.goto("/");
  await expect(alert(page, "Disconnected")).toBeVisible();
  await app.push([app.configMap("web", {})]);

  await page.unrouteAll();
  await expect(rows(page)).toHaveCount(1);
  await expect(alert(page, "Disconnected")).toHaveCount(0);
});

test("markup in a value, a note or a comment stays text", async ({ page, app }) => {
  const markup = "<img src=x><b>bold</b>";
  const noted = app.configMap("web", { page: markup });
  noted.metadata.annotations = { "driftgate.io/note": markup };
  await app.change([app.configMap("web", { page: "plain" })], [noted]);
  const injected = page.locator('img[src="x"], b:text-is("bold")');

  await open(page, "/");
  await expect(rows(page)).toContainText(markup);
  await expect(injected).toHaveCount(0);

  await open(page, await app.reviewOf("web"));
  await page.getByLabel("Comment").fill(markup);
  await button(page, "Reject").click();
  await expect(page.getByRole("list", { name: "Decisions" })).toContainText(markup);
  await expect(fields(page).filter({ hasText: "data.page" })).toContainText(markup);
  await expect(line(page, "desired", "page:")).toContainText(markup);
  await expect(injected).toHaveCount(0);
});

test("values are exact: an empty string, a key named __proto__ and a 64-bit integer", async ({ page, app }) => {
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "patient", namespace: app.namespace } };
  const spec = { terminationGracePeriodSeconds: 9007199254740993n, containers: [{ name: "a", image: "a" }] };
  await app.change(
    [app.configMap("web", { a: "1" })],
    [app.configMap("web", { a: "", ["__proto__"]: "kept" }), { ...pod, spec }],
  );

  await open(page, await app.reviewOf("web"));
  await expect(fields(page).filter({ hasText: "data.a" })).toContainText('from "1" to "" empty string');
  await expect(line(page, "desired", "__proto__: kept")).toContainText("added");
  await open(page, await app.reviewOf("patient"));
  await expect(line(page, "desired", "terminationGracePeriodSeconds")).toContainText("9007199254740993");
});

test("an address that leads nowhere says so", async ({ page, tolerated }) => {
  tolerated.push(/status of 404/);
  for (const path of ["/objects/none", "/nowhere", "/reconciliations/none"]) {
    expect((await page.goto(path)).status()).toBe(404);
    await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  }
  await expectAccessible(page);
});

test("scripts ask to be compiled whole, so that the browser caches their code", async ({ page }) => {
  await page.goto("/sign-in");
  const script = await page.request.get(await page.locator("script[src]").first().getAttribute("src"));
  expect(await script.text()).toMatch(/^\/\/# allFunctionsCalledOnLoad\n[^/]/);
});
