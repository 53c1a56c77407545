import { expect } from "playwright/test";
import { startDemo } from "../support/driftgate";
import { browserTest } from "./fixtures";
import { button, expectAccessible, expectFitsAPhone, open } from "./reviewer";

const test = browserTest.extend({
  driftgate: [
    async ({}, use) => {
      const demo = await startDemo();
      await use(demo);
      await demo.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("a release with a migration is approved once, watched to its end, and rolled back", async ({
  page,
  driftgate,
}) => {
  const { api, admin } = driftgate;
  const image = async () =>
    (await admin.send("GET", "/apis/apps/v1/namespaces/billing/deployments/invoices")).spec.template.spec.containers[0]
      .image;
  async function approveAndWatch() {
    await button(page, /^Approve \d+ objects?…$/).click();
    await page
      .getByRole("dialog")
      .getByRole("button", { name: /^Approve \d/ })
      .click();
    const outcome = async () => (await api.get(new URL(page.url()).pathname)).outcome;
    await expect.poll(outcome, { timeout: 40_000 }).toBe("healthy");
    await page.keyboard.press("Escape");
  }
  const [next, first] = (await api.get("/revisions?source=billing")).items;

  await open(page, `/revisions/${next.id}`);
  await approveAndWatch();
  expect((await admin.send("GET", "/apis/batch/v1/namespaces/billing/jobs/migrate")).status.succeeded).toBe(1);
  expect(await image()).toBe("registry.example/invoices:2.0.0");

  await open(page, `/revisions/${first.id}`);
  await button(page, "Roll back…").click();
  await button(page, "Review the rollback").click();
  await expect(page.getByRole("main")).toContainText(/does not undo the work.*Job billing\/migrate/);
  await approveAndWatch();
  expect(await image()).toBe("registry.example/invoices:1.8.0");
});

test("the fight leads to its object, and to Compare filled in", async ({ page, driftgate }) => {
  await open(page, "/fights");
  await page.getByRole("link", { name: "Deployment caches/page-cache" }).click({ timeout: 40_000 });
  await expect(page.getByRole("heading", { name: "Deployment caches/page-cache" })).toBeVisible();
  // Discovery has the object, so that was its own page. One that no source holds is shown on its fight's.
  const { items } = await driftgate.api.get("/fights?name=page-cache");
  await open(page, `/fights/${items[0].id}`);
  await expect(page.getByRole("region", { name: "In the cluster" })).toContainText("image: registry.example/cache:7.2");
  await expectAccessible(page);
  await expectFitsAPhone(page);

  await page.getByRole("article").getByRole("link", { name: "Compare" }).click();
  await expect(page.getByLabel("Your operator")).toHaveValue("naive-operator");
  await expect(page.getByRole("region", { name: "Why it may loop" })).toContainText("The API server fills this in");
  expect(new URL(page.url()).search).toMatch(/^\?fight=[\w-]{22}$/);
  await expectFitsAPhone(page);
});
