import { expect } from "playwright/test";
import { test } from "./fixtures";
import { alert, open } from "./reviewer";

test("a cluster that stops answering is named, until it is back", async ({ page, app, cluster }) => {
  await app.push([app.configMap("web", {})]);
  await open(page, "/");
  await cluster.restart(() => expect(alert(page, "has a problem")).toBeVisible());
  await expect(alert(page, "has a problem")).toHaveCount(0, { timeout: 60_000 });
});
