import { createHmac } from "node:crypto";
import { join } from "node:path";
import { expect } from "playwright/test";
import { startServe } from "../support/driftgate";
import { initRepository, serveRepositories, writeFiles } from "../support/repository";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { test as base } from "./fixtures";
import { alert, button, expectAccessible, expectFitsAPhone, open } from "./reviewer";

const [TOKEN, HOOK] = ["git-token-1234", "hook-secret-1234"];
const web = (size) => ({
  "app/web.yaml": { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "web" }, data: { size } },
});

const test = base.extend({
  host: [
    async ({}, use) => {
      const folder = temporaryFolder();
      const server = await serveRepositories(folder, TOKEN);
      await use({ folder, url: server.url, repository: initRepository(join(folder, "shop")) });
      server.close();
      removeFolder(folder);
    },
    { scope: "worker" },
  ],
  driftgate: [
    async ({ cluster, host: { folder, url } }, use) => {
      const credentials = {
        team: { type: "token", url, token: { file: "token" } },
        hook: { type: "webhook", url, secret: { env: "HOOK" } },
      };
      writeFiles(folder, { "driftgate.yaml": { credentials }, token: `${TOKEN}\n` });
      const args = ["--config", join(folder, "driftgate.yaml")];
      const driftgate = await startServe({ kubeconfig: cluster.kubeconfig, args, env: { HOOK } });
      await use(driftgate);
      await driftgate.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("a private repository is previewed, saved, woken by its webhook, broken and edited", async ({
  page,
  host,
  driftgate,
  tolerated,
}) => {
  tolerated.push(/status of 40[04]/);
  host.repository.commit("Add the shop", web("1"));
  await open(page, "/sources");
  await button(page, "Add source").click();
  const fill = (name, text) => page.getByRole("textbox", { name, exact: true }).fill(text);
  const fields = {
    Name: "shop",
    Path: "app",
    Credential: "team",
    "Webhook credential": "hook",
    "Default namespace": "default",
  };
  for (const [name, text] of Object.entries(fields)) await fill(name, text);
  await fill("Repository", `${host.url.replace("//", `//me:${TOKEN}@`)}/shop`);
  await button(page, "Preview").click();
  await expect(alert(page, "Declare a credential")).not.toContainText(TOKEN);

  await fill("Repository", `${host.url}/shop`);
  await button(page, "Preview").click();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText(/1 create.*Add the shop.*app\/web\.yaml/);
  expect((await driftgate.api.call("GET", "/sources")).items).toEqual([]);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await button(page, "Save").click();
  const revisions = page.getByRole("list", { name: "Revisions" }).getByRole("listitem");
  await expect(revisions).toHaveText([/Add the shop by Test Author/]);

  host.repository.commit("Grow the shop", web("2"));
  async function deliver(secret) {
    const headers = { "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update("{}").digest("hex")}` };
    return (await fetch(`${driftgate.url}/api/v1/sources/shop/webhook`, { method: "POST", headers, body: "{}" }))
      .status;
  }
  expect([await deliver("wrong"), await deliver(HOOK)]).toEqual([401, 204]);
  await expect(revisions).toHaveText([/Grow the shop/, /Add the shop/]);

  host.repository.commit("Break the shop", { "app/web.yaml": "data: [" });
  await button(page, "Refresh").click();
  await expect(page.getByRole("main")).toContainText(/app\/web\.yaml.*In commit.*last good revision stays/s);
  await expectAccessible(page);
  await expectFitsAPhone(page);

  await button(page, "Edit settings").click();
  await fill("Branch, tag or commit", host.repository.git("rev-parse", "HEAD~"));
  await button(page, "Preview").click();
  await button(page, "Save").click();
  await expect(page.getByRole("main")).not.toContainText("Last error");
  await page.getByRole("link", { name: "Current revision" }).click();
  await expect(page.getByRole("heading", { name: "Revision of shop" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText("Grow the shop by Test Author");
  await open(page, `/reconciliations/${(await driftgate.api.reconciliation({ name: "web" })).id}`);
  await expect(page.getByRole("main")).toContainText("file app/web.yaml");
  expect(driftgate.output() + JSON.stringify(await driftgate.api.call("GET", "/history"))).not.toContain(TOKEN);
});
