import { join } from "node:path";
import { expect } from "playwright/test";
import { apiClient } from "../support/api-client";
import { startConfigured } from "../support/driftgate";
import { pathWithRenderers } from "../support/programs";
import { writeFiles } from "../support/repository";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { test as base } from "./fixtures";
import { button, open } from "./reviewer";

const test = base.extend({
  driftgate: [
    async ({ cluster }, use) => {
      const root = temporaryFolder();
      const options = { args: ["--kubeconfig", cluster.kubeconfig], env: { PATH: await pathWithRenderers() } };
      const server = await startConfigured({ roots: [root] }, options);
      await use({ ...server, root });
      await server.stop();
      removeFolder(root);
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("an admin edits a chart's inline values as they are, and a viewer reads none of them", async ({
  page,
  cluster,
  driftgate: { api, url, root },
}) => {
  const path = join(root, "chart");
  writeFiles(path, {
    "Chart.yaml": { apiVersion: "v2", name: "shop", version: "1.0.0" },
    "templates/db.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {a: {{ .Values.dsn }} } }",
  });
  const values = { hosts: ["a.example"], dsn: "one-secret", on: "no" };
  const settings = { type: "directory", path, namespace: await cluster.namespace(), helm: { values } };
  const { edition, revisionId } = await api.call("PUT", "/sources/shop", settings);

  await open(page, "/sources/shop");
  await button(page, "Edit settings").click();
  await page.getByText("Helm settings").click();
  const field = page.getByRole("textbox", { name: /^Values, as YAML/ });
  await expect(field).toHaveValue("hosts:\n  - a.example\ndsn: <masked>\n'on': 'no'\n");
  await field.fill((await field.inputValue()).replace("dsn:", "  - b.example\ndsn:"));
  await button(page, "Preview").click();
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const saved = await api.get("/sources/shop");
  expect(saved).toMatchObject({ revisionId, helm: { values: { hosts: ["a.example", "b.example"], on: "no" } } });

  await open(page, "/history?source=shop");
  await expect(page.getByRole("main")).toContainText('helm.values.hosts: ["a.example"] → ["a.example","b.example"]');
  expect((await api.request("PUT", `/sources/shop?edition=${edition}`, settings)).status).toBe(409);

  const viewer = apiClient(url, (await api.call("POST", "/tokens", { name: "viewer", role: "viewer" })).token);
  expect((await viewer.get("/sources/shop")).helm.values).toEqual({
    hosts: "<masked>",
    dsn: "<masked>",
    on: "<masked>",
  });
  expect(JSON.stringify(await viewer.get("/history?source=shop"))).not.toContain("a.example");
});

test("the delete of an object that a missing separator swallowed names that cause", async ({
  page,
  app,
  driftgate,
}) => {
  const { namespace } = app;
  const push = (text) => driftgate.api.call("PUT", `/sources/${namespace}/manifests`, text);
  const map = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}, namespace: ${namespace}}\n`;
  await driftgate.api.call("PUT", `/sources/${namespace}`, { type: "push", prune: true });
  await push(`${map("a")}---\n${map("b")}`);
  await driftgate.api.approve(await driftgate.api.reconciliation({ namespace, name: "a" }));

  await push(map("a") + map("b"));
  await open(page, await app.reviewOf("a"));
  await expect(page.getByRole("main")).toContainText(/A `---` seems to be missing.*only ConfigMap \S*b is read/);
});
