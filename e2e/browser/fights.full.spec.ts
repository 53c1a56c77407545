import { expect } from "playwright/test";
import { startConfigured } from "../support/driftgate";
import { insistOn } from "../support/fights";
import { test as base } from "./fixtures";
import { button, expectAccessible, expectFitsAPhone, open, status } from "./reviewer";

const test = base.extend({
  driftgate: [
    async ({ cluster }, use) => {
      const policies = [{ name: "heal", automatic: true, selfHeal: true }];
      const driftgate = await startConfigured({ policies }, { args: ["--kubeconfig", cluster.kubeconfig] });
      await use(driftgate);
      await driftgate.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("a fight appears by itself, stops automatic approval, and leads to its cure", async ({ page, app, cluster }) => {
  const main = page.getByRole("main");
  const check = async () => {
    await expectAccessible(page);
    await expectFitsAPhone(page);
  };
  await open(page, "/");
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Fights" }).click();
  await expect(page.getByRole("heading", { name: "Nothing is fighting" })).toBeVisible();
  await check();

  const web = app.configMap("web", { level: "low" });
  await app.change([web], [web]);
  const stop = insistOn(cluster.admin, web, "level", "<b>high</b>", "tuner");
  const fight = page.getByRole("article", { name: `ConfigMap ${app.namespace}/web` });
  await expect(fight).toContainText("Driftgate and tuner keep undoing each other on data.level.", { timeout: 30_000 });
  await expect(fight.getByRole("definition")).toHaveText(['Driftgate writes "low"', 'tuner writes "<b>high</b>"']);
  await expect(fight.getByRole("img", { name: /^7 writes in 5 min/ })).toBeVisible();
  await expect(fight).toContainText("Remove it from the manifest");
  await expect(fight.getByRole("link", { name: "Keep this field…" })).toBeVisible();
  await stop();
  await check();

  await fight.getByRole("heading").getByRole("link").click();
  await expect(main).toContainText("This object is in a fight.");
  await expect(main).toContainText("Not automatic: There is a fight over data.level");
  await check();
  await page.getByRole("link", { name: "See the likely cure" }).click();
  await fight.getByRole("link", { name: "Keep this field…" }).click();
  await page.getByRole("dialog").getByLabel("Reason").fill("The tuner decides");
  await button(page, "Save rule").click();
  await expect(status(page)).toHaveText("Resolved");
  await expect(page).not.toHaveURL(/keep=/);
});
