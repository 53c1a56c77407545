import { expect } from "playwright/test";
import { test } from "./fixtures";
import { button, expectAccessible, expectFitsAPhone, open, rows } from "./reviewer";

test("the inbox tells of a new writer once, and its mark can be changed later", async ({ page, app, cluster }) => {
  const web = app.configMap("web", { colour: "blue" });
  await app.change([web], [web]);
  await open(page, "/");
  await cluster.admin.patch(web, "merge", { data: { debug: "<b>on</b>", level: "9" } }, { manager: "some-script" });

  const notice = page.getByRole("region", { name: "New writer some-script" });
  await expect(notice).toContainText(`some-script added data.debug = "<b>on</b>" to ConfigMap ${app.namespace}/web`);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await notice.getByRole("button", { name: "It is a person" }).click();
  await expect(notice).toHaveCount(0);
  await expect(rows(page)).toHaveCount(1);

  await open(page, "/sources");
  await page.getByRole("link", { name: "Writers" }).click();
  const card = page.getByRole("article", { name: "some-script" });
  await expect(card).toContainText("A person. What it adds is drift.");
  await expect(card).toContainText("data.level");
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await button(page, "It is expected").click();
  await expect(card).toContainText("Expected.");
  await open(page, "/");
  await expect(rows(page)).toHaveCount(0);
});
