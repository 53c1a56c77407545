import { expect } from "playwright/test";
import { test } from "./fixtures";
import { button, expectAccessible, expectFitsAPhone, open } from "./reviewer";
import { groups } from "./revision-data";

test("a preview reads as a revision does, with nothing to approve", async ({ page, app, driftgate }) => {
  const release = (colour) => ["a", "b"].map((name) => app.configMap(name, { colour }));
  await app.change(release("red"), release("red"));
  const items = [...release("blue"), app.configMap("bad", { "bad key": "" })];
  const { url } = await driftgate.api.call("POST", `/sources/${app.namespace}/previews`, items);

  await open(page, url);
  await expect(page.getByText("This is a preview, and cannot be approved.")).toBeVisible();
  await expect(page.getByRole("link", { name: `ConfigMap ${app.namespace}/bad` })).toBeVisible();
  await expect(groups(page)).toHaveCount(1);
  await button(page, "Details").click();
  await expect(groups(page)).toContainText("blue");
  await expect(button(page, /Approve|Reject/)).toHaveCount(0);
  await expectAccessible(page);
  await expectFitsAPhone(page);

  await page.getByRole("link", { name: `ConfigMap ${app.namespace}/a` }).click();
  await expect(page.getByRole("region", { name: "Diff" })).toContainText("blue");
  await expectAccessible(page);
  await expectFitsAPhone(page);
});
