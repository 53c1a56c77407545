import { join } from "node:path";
import { expect } from "playwright/test";
import { startServe } from "../support/driftgate";
import { configMap } from "../support/gitops";
import { initRepository, writeFiles } from "../support/repository";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { test as base } from "./fixtures";
import { alert, button, expectAccessible, expectFitsAPhone, open } from "./reviewer";
import { groups } from "./revision-data";

const test = base.extend({
  folder: [
    async ({}, use) => {
      const folder = temporaryFolder();
      await use(folder);
      removeFolder(folder);
    },
    { scope: "worker" },
  ],
  driftgate: [
    async ({ cluster, folder }, use) => {
      writeFiles(folder, { "driftgate.yaml": { roots: [folder] } });
      const args = ["--config", join(folder, "driftgate.yaml")];
      const driftgate = await startServe({ kubeconfig: cluster.kubeconfig, args });
      await use(driftgate);
      await driftgate.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("a branch is previewed from its source's page, with drift folded away", async ({
  page,
  cluster,
  folder,
  driftgate,
  tolerated,
}) => {
  tolerated.push(/status of 400/);
  const name = await cluster.namespace();
  const map = (own, colour = "red") => configMap(own, { colour, size: "small" }, name);
  const repository = initRepository(join(folder, "shop"));
  const names = ["web", "cart", "old"];
  repository.commit("First", Object.fromEntries(names.map((each) => [`${each}.json`, map(each)])));
  for (const each of names) await cluster.admin.apply(map(each), { manager: "kubectl" });
  await driftgate.api.call("PUT", `/sources/${name}`, { type: "git", url: repository.path, namespace: name });
  for (const each of ["web", "cart"])
    await cluster.admin.patch(map(each), "merge", { data: { size: "large" } }, { manager: "kubectl-edit" });
  repository.git("switch", "--quiet", "--create", "blue");
  repository.commit("Blue", { "web.json": map("web", "blue"), "old.json": null });
  repository.git("switch", "--quiet", "main");

  await open(page, `/sources/${name}`);
  await button(page, "Preview a branch").click();
  const field = page.getByRole("textbox", { name: "Branch, tag or commit" });
  await field.fill("green");
  await field.press("Enter");
  await expect(alert(page)).toContainText("no branch or tag");
  await field.fill("blue");
  await field.press("Enter");

  await expect(groups(page)).toHaveCount(1, { timeout: 30_000 });
  await expect(page.getByRole("link", { name: `ConfigMap ${name}/old` })).toBeVisible();
  const drifted = page.getByRole("link", { name: `ConfigMap ${name}/cart` });
  await expect(drifted).toBeHidden();
  await page.getByText("Not from this change: 1 object").click();
  await expect(drifted).toBeVisible();
  await expectAccessible(page);
  await expectFitsAPhone(page);
});
