import { join } from "node:path";
import { expect } from "playwright/test";
import { startServe } from "../support/driftgate";
import { writeFiles } from "../support/repository";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { test as base } from "./fixtures";
import { expectAccessible, expectFitsAPhone, open } from "./reviewer";

const map = (size) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "flux-site" }, data: { size } });
const kustomization = (name) => ({
  ...{ apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", metadata: { name, namespace: "default" } },
  spec: { path: `./${name}`, targetNamespace: "default", sourceRef: { kind: "GitRepository", name: "flux-system" } },
});

const test = base.extend({
  driftgate: [
    async ({ cluster }, use) => {
      const folder = temporaryFolder();
      const sources = [{ name: "fleet", type: "directory", path: join(folder, "cluster"), renderer: "flux" }];
      writeFiles(folder, {
        ...{ "driftgate.yaml": { roots: [folder], sources }, "apps/site.yaml": map("large") },
        ...{ "cluster/apps.yaml": kustomization("apps"), "cluster/lost.yaml": kustomization("lost") },
      });
      await cluster.admin.apply(
        { ...map("small"), metadata: { name: "flux-site", namespace: "default" } },
        { manager: "kustomize-controller" },
      );
      const driftgate = await startServe({
        kubeconfig: cluster.kubeconfig,
        args: ["--config", join(folder, "driftgate.yaml")],
      });
      await use(driftgate);
      await driftgate.stop();
      removeFolder(folder);
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("a derived object says what it comes from, and what cannot be rendered says why", async ({ page }) => {
  await open(page, "/objects");
  await expect(page.getByText("From Kustomization default/apps")).toBeVisible();
  await expect(page.getByText(/There is no folder at lost/)).toBeVisible();
  await page.getByRole("link", { name: /flux-site/ }).click();
  await expect(page.getByText(/Driftgate only observes it/)).toBeVisible();
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await page.getByRole("link", { name: "Kustomization default/apps" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/Kustomization default\/apps/);
  const change = page.getByText("ConfigMap default/flux-site: data.size small → large");
  await expect(change).toBeVisible();
  await page.getByRole("link", { name: "revision", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/Revision of fleet/);
  await expect(change).toBeVisible();
});
