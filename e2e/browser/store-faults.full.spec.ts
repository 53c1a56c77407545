import { expect } from "playwright/test";
import { startServe } from "../support/driftgate";
import { STORE_FAULTS } from "../support/store-faults";
import { test as base } from "./fixtures";
import { alert, approve, button, expectAccessible, expectFitsAPhone, open } from "./reviewer";

const STALE = "The database cannot be used, so this page may be stale.";

/** A server of its own, since every other test needs a database that works. */
const under = (name) =>
  base.extend({
    fault: [
      async ({}, use) => {
        const fault = await STORE_FAULTS[name]();
        await use(fault);
        await fault?.close();
      },
      { scope: "worker", timeout: 180_000 },
    ],
    driftgate: [
      async ({ cluster, fault }, use) => {
        const driftgate = await startServe({ kubeconfig: cluster.kubeconfig, env: fault?.env });
        await use(driftgate);
        await driftgate.stop();
      },
      { scope: "worker", timeout: 180_000 },
    ],
  });

for (const name of ["the disk is full", "PostgreSQL is down"]) {
  const test = under(name);
  test(`pages say that ${name}, and come back by themselves`, async ({ page, app, driftgate, fault, tolerated }) => {
    test.skip(!fault, "This machine has no prlimit");
    test.slow();
    tolerated.push(/status of 50[03]/, /Server Components render|Minified React error/);
    await app.change([app.configMap("settings", { level: "1" })], [app.configMap("settings", { level: "2" })]);
    const review = await app.reviewOf("settings");
    await open(page, review);

    await fault.begin(driftgate);
    await button(page, "Approve 1 change").click();
    await expect(alert(page, STALE)).toContainText(fault.says);
    await expectAccessible(page);
    await expectFitsAPhone(page);

    const other = await page.context().newPage();
    await other.goto("/objects");
    await expect(other.getByRole("main")).toContainText(fault.says);
    await expect(other).toHaveURL("/objects");

    await fault.end(driftgate);
    await expect(other.getByRole("link", { name: "settings" })).toBeVisible();
    await other.close();
    await expect(alert(page, STALE)).toBeHidden();
    expect(await app.dataOf("settings")).toEqual({ level: "1" });
    await approve(page, "Approve 1 change");
    expect(await app.dataOf("settings")).toEqual({ level: "2" });
  });
}
