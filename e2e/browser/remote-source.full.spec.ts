import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "playwright/test";
import { startConfigured } from "../support/driftgate";
import { pathWithRenderers } from "../support/programs";
import { initRepository } from "../support/repository";
import { packedChart } from "../support/archives";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { test as base } from "./fixtures";
import { alert, button, expectAccessible, expectFitsAPhone, open } from "./reviewer";

const test = base.extend({
  /** A chart repository whose index can be held back, and a git repository. */
  host: [
    async ({}, use) => {
      const folder = temporaryFolder();
      const host = { folder, url: "", repository: initRepository(folder), held: Promise.resolve() };
      const index = JSON.stringify({ entries: { shop: [{ version: "1.2.0", urls: ["shop.tgz"] }] } });
      const server = createServer((request, response) =>
        host.held.then(() => response.end(request.url.endsWith(".tgz") ? packedChart("shop", "1.2.0") : index)),
      );
      await once(server.listen(0, "127.0.0.1"), "listening");
      host.url = `http://127.0.0.1:${server.address().port}`;
      await use(host);
      server.close().closeAllConnections();
      removeFolder(folder);
    },
    { scope: "worker" },
  ],
  driftgate: [
    async ({ cluster, host }, use) => {
      const config = { clusters: [{ name: "test", kubeconfig: cluster.kubeconfig }], roots: [host.folder] };
      const driftgate = await startConfigured(config, { env: { PATH: await pathWithRenderers() } });
      await use(driftgate);
      await driftgate.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

async function startForm(page, type, fields) {
  await open(page, "/sources");
  await button(page, "Add source").click();
  await page.getByRole("combobox", { name: "Type" }).selectOption(type);
  for (const [name, text] of Object.entries({ ...fields, "Default namespace": "default" }))
    await page.getByRole("textbox", { name, exact: true }).fill(text);
  await button(page, "Preview").click();
}

test("a published chart is previewed with its progress, and saved", async ({ page, host, tolerated }) => {
  tolerated.push(/status of 404/);
  let release;
  host.held = new Promise((resolve) => (release = resolve));
  await startForm(page, "Published chart", {
    Name: "shop",
    "Chart repository": host.url,
    Chart: "shop",
    "Version or range": "1.x",
  });
  await expect(page.getByRole("list", { name: "Progress" })).toContainText(`Fetching the chart shop from ${host.url}`);
  await expectAccessible(page);
  release();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText(
    /1 create.*version 1\.2\.0 of the chart shop/,
  );
  await expectFitsAPhone(page);
  await button(page, "Save").click();
  await page
    .getByRole("link", { name: /Review|revision/i })
    .first()
    .click();
  await page.getByText("Fetched from 1 remote").click();
  await expect(page.getByRole("listitem").filter({ hasText: host.url })).toContainText("shop 1.2.0");
});

test("the form suggests Flux, and gives the lines that `remotes` lacks", async ({ page, host, tolerated }) => {
  tolerated.push(/status of 40[04]/);
  const dependencies = ["a", "b"].map((name) => ({ name, version: "1.0.0", repository: `${host.url}/${name}` }));
  host.repository.commit("First", {
    "umbrella/Chart.yaml": { apiVersion: "v2", name: "ours", version: "1.0.0", dependencies },
    "apps/site.yaml": { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "site", namespace: "default" } },
    "prod/system/kustomization.yaml": { resources: ["apps.yaml"] },
    "prod/system/apps.yaml": [
      "apiVersion: kustomize.toolkit.fluxcd.io/v1",
      "kind: Kustomization",
      "metadata: {name: apps, namespace: default}",
      "spec: {path: ./apps, interval: 5m, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}",
    ].join("\n"),
  });
  await startForm(page, "Git repository", { Name: "fleet", Repository: host.folder, Path: "umbrella" });
  const refusal = alert(page, "add to driftgate.yaml");
  await expect(refusal).toBeVisible();
  expect(await refusal.innerText()).toContain(`remotes:\n  - ${host.url}/a\n  - ${host.url}/b`);

  await page.getByRole("textbox", { name: "Path", exact: true }).fill("prod");
  await button(page, "Preview").click();
  await expect(button(page, "Preview with Flux")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Preview with Flux").click();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText(/rendered as Flux would.*site/);
  await expect(page.getByRole("combobox", { name: "Renderer" })).toHaveValue("flux");
});
