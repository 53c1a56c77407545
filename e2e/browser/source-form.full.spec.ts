import { expect } from "playwright/test";
import { writeFiles } from "../support/repository";
import { startTeam } from "../support/team";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { test as base } from "./fixtures";
import { alert, button, expectAccessible, expectFitsAPhone, open } from "./reviewer";

const test = base.extend({
  driftgate: [
    async ({ cluster }, use) => {
      const root = temporaryFolder();
      const roles = [{ role: "admin", groups: ["shop"], sources: ["shop"] }];
      const team = await startTeam({ kubeconfig: cluster.kubeconfig, config: { roots: [root], roles } });
      await use({ ...team, root });
      await team.stop();
      removeFolder(root);
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("the form excludes files and sets limits, which a limited admin keeps and cannot lift", async ({
  page,
  app,
  driftgate,
  tolerated,
}) => {
  tolerated.push(/status of 40[04]/);
  writeFiles(driftgate.root, { "web.yaml": app.configMap("web", {}), "package.json": { name: "shop" } });
  const fill = (name, text) => page.getByRole("textbox", { name, exact: true }).fill(text);
  async function save() {
    await button(page, "Preview").click();
    await button(page, "Save").click();
    await expect(page.getByRole("dialog")).toHaveCount(0);
  }
  await open(page, "/sources");
  await button(page, "Add source").click();
  await fill("Name", "shop");
  await page.getByRole("combobox", { name: "Type" }).selectOption("directory");
  await fill("Path", driftgate.root);
  await button(page, "Preview").click();
  await expect(alert(page, "If package.json is not a manifest")).toBeVisible();

  await fill("Files to exclude", "*.json");
  await page.getByText("Limits on what it can touch").click();
  await fill("Confine to namespaces", app.namespace);
  await fill("Confine to kinds", "ConfigMap, Secret");
  await fill("Service account", "deployer");
  await fill("Service account’s namespace", app.namespace);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await save();

  await page.context().addCookies([(await driftgate.person("bo", ["shop"])).browserCookie]);
  await open(page, "/sources/shop");
  await expect(button(page, "Delete")).toBeDisabled();
  await button(page, "Edit settings").click();
  await page.getByText("Limits on what it can touch").click();
  await fill("Confine to namespaces", "");
  await expect(button(page, "Preview")).toBeDisabled();
  await expect(page.getByRole("dialog")).toContainText("This needs the admin role for the whole cluster.");
  await fill("Confine to namespaces", app.namespace);
  await page.getByRole("combobox", { name: "Mode" }).selectOption("observe");
  await save();
  expect(await driftgate.api.get("/sources/shop")).toMatchObject({
    mode: "observe",
    exclude: ["*.json"],
    confine: { namespaces: [app.namespace], kinds: ["ConfigMap", "Secret"] },
    serviceAccount: { namespace: app.namespace, name: "deployer" },
  });
});

test("a revision's share link shows its flags", async ({ page, app, driftgate }) => {
  const { revisionId } = await app.push([]);
  await page.goto((await driftgate.api.call("POST", "/shares", { revisionId })).url);
  await expect(page.getByRole("main")).toContainText("This revision holds no objects.");
  await expectAccessible(page);
});
