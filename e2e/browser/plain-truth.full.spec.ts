import { join } from "node:path";
import { expect } from "playwright/test";
import { startConfigured } from "../support/driftgate";
import { initRepository } from "../support/repository";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { test as base } from "./fixtures";
import { alert, button, diffIsDrawn, expectFitsAPhone, fields, line, open, rows, status } from "./reviewer";

const policies = [
  {
    name: "long-freeze",
    match: { kinds: ["ServiceAccount"] },
    expiresAfter: "4s",
    freeze: [{ from: "2020-01-01T00:00:00Z", until: "2120-01-01T00:00:00Z" }],
  },
];

const test = base.extend({
  root: [
    async ({}, use) => {
      const folder = temporaryFolder();
      await use(folder);
      removeFolder(folder);
    },
    { scope: "worker" },
  ],
  driftgate: [
    async ({ cluster, root }, use) => {
      const server = await startConfigured({ policies, roots: [root] }, { args: ["--kubeconfig", cluster.kubeconfig] });
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

const textbox = (page, name) => page.getByRole("textbox", { name, exact: true });

test("a change that cannot be seen is spelt out, and long names and values fit a phone", async ({ page, app }) => {
  const [name, key] = ["long-".repeat(40) + "name", "K".repeat(200)];
  const map = (data) => app.configMap(name, data);
  await app.change(
    [map({ lines: "a\nb\n", word: "admin", gap: "a b", accent: "caf\u00e9", [key]: "x".repeat(300) })],
    [map({ lines: "a\r\nb\r\n", word: "ad\u200bmin", gap: "a  b", accent: "cafe\u0301", [key]: "y".repeat(300) })],
  );
  await open(page, await app.reviewOf(name));
  await expect(fields(page).filter({ hasText: "data.word" })).toContainText("ad⟨U+200B⟩min");
  await expect(fields(page).filter({ hasText: "data.lines" })).toContainText("⟨CR⟩");
  await expect(fields(page).filter({ hasText: "data.accent" })).toContainText("cafe⟨U+0301⟩");
  expect(await fields(page).filter({ hasText: "data.gap" }).innerText()).toContain('"a  b"');
  await diffIsDrawn(page);
  await expect(line(page, "desired", "U+200B")).toBeVisible();
  await expectFitsAPhone(page);
  await page.getByRole("link", { name: /^revision/ }).click();
  await expect(page.getByRole("article")).toContainText(/U\+200B/);
  await expect(page.getByRole("article")).toContainText("⟨CR⟩");
  await expectFitsAPhone(page);
  for (const path of ["/", "/objects", "/history"]) {
    await open(page, path);
    await expect(rows(page).first()).toBeVisible();
    await expectFitsAPhone(page);
  }
});

test("a row that is superseded leaves the selection", async ({ page, app }) => {
  await app.push([app.configMap("a", { n: "1" }), app.configMap("b", { n: "1" })]);
  await open(page, "/");
  await page.getByLabel("Select all").check();
  await expect(page.getByText("2 selected")).toBeVisible();
  await app.push([app.configMap("a", { n: "2" }), app.configMap("b", { n: "1" })]);
  await expect(page.getByText("1 selected")).toBeVisible();
});

test("an approval that a freeze outlasts shows its expiry, and then its lapse", async ({ page, app }) => {
  await app.push([{ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot", namespace: app.namespace } }]);
  await open(page, await app.reviewOf("robot"));
  await button(page, "Approve create").click();
  await expect(page.getByRole("main")).toContainText(/expires at .*, before the freeze ends/);
  await expect(page.getByRole("list", { name: "Decisions and discussion" })).toContainText(
    /approved.*An approval lapsed.*It expired/,
  );
  await expect(status(page)).toHaveText("Pending");
});

test("an observer promises no write for an object that was deleted", async ({
  page,
  app,
  cluster,
  driftgate: { api },
}) => {
  const web = app.configMap("web", { a: "1" });
  await cluster.admin.create(web);
  await api.push(app.namespace, [web], { mode: "observe" });
  await open(page, `/objects/${(await api.object({ source: app.namespace, name: "web" })).id}`);
  await cluster.kubectl(["delete", "configmap", "web", "-n", app.namespace]);
  await expect(page.getByRole("main")).toContainText("Missing from the cluster");
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText("The object was deleted");
  await expect(page.getByRole("main")).not.toContainText(/puts? back|will be/i);
  // Nor before the page's scripts have run.
  expect(await (await page.request.get(page.url())).text()).not.toMatch(/<b>Puts back|Will be created/);

  const claim = (storageClassName) => ({
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "data", namespace: app.namespace },
    spec: { storageClassName, accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  });
  await cluster.admin.create(claim("slow"), { manager: "kubectl-create" });
  await api.push(app.namespace, [web, claim("fast")], { mode: "observe" });
  await open(page, `/objects/${(await api.object({ source: app.namespace, name: "data" })).id}`);
  await expect(page.getByRole("main")).toContainText(/If it were written: .*Data may be lost/);
});

test("the second admin to save is told, and loses nothing", async ({ page, driftgate: { api }, tolerated }) => {
  tolerated.push(/status of 40[49]/);
  await api.call("PUT", "/sources/pair", { type: "push", namespace: "first" });
  await open(page, "/sources/pair");
  await button(page, "Edit settings").click();
  await textbox(page, "Default namespace").fill("mine");
  await api.call("PUT", "/sources/pair", { type: "push", namespace: "first", prune: true });
  await button(page, "Save").click();
  await expect(alert(page, "Someone else has changed this source")).toContainText("They changed prune");
  await button(page, "Add their changes to mine").click();
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await api.get("/sources/pair")).toMatchObject({ namespace: "mine", prune: true });

  await button(page, "Edit settings").click();
  await api.call("DELETE", "/sources/pair");
  await button(page, "Save").click();
  await expect(alert(page, "Someone has deleted the source pair")).toBeVisible();
  expect((await api.request("GET", "/sources/pair")).status).toBe(404);
});

test("a missing --- is named, a broken commit reaches the inbox, and its source can still be edited", async ({
  page,
  cluster,
  root,
  driftgate: { api },
  tolerated,
}) => {
  tolerated.push(/status of 400/);
  const repository = initRepository(join(root, "shop"));
  const map = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n`;
  repository.commit("Forget a separator", { "all.yaml": map("a") + map("b") });
  const settings = { type: "git", url: repository.path, namespace: await cluster.namespace() };
  await open(page, `/revisions/${(await api.call("PUT", "/sources/shop", settings)).revisionId}`);
  await expect(page.getByRole("main")).toContainText(
    /seems to be missing: the manifest at all\.yaml.*only ConfigMap b/,
  );

  const broken = repository.commit("Break it", { "all.yaml": "data: [" });
  await api.call("POST", "/sources/shop/refresh");
  await open(page, "/");
  await expect(page.getByRole("main")).toContainText(
    new RegExp(`shop does not load.*all\\.yaml.*${broken.slice(0, 7)}`),
  );
  await page.getByRole("link", { name: "The source shop does not load." }).click();
  await button(page, "Edit settings").click();
  await page.getByLabel("Mode").selectOption("observe");
  await button(page, "Preview").click();
  await button(page, "Save anyway").click();
  await expect(page.getByRole("main")).toContainText("Only reports drift");
  await open(page, "/");
  await expect(page.getByRole("main")).toContainText("shop does not load");
});

test("the inbox leads to all the sources that fail, and to no other", async ({
  page,
  root,
  app,
  driftgate: { api },
}) => {
  await app.push([app.configMap("web", {})]);
  const repository = initRepository(join(root, "many"));
  const names = ["a", "b", "c", "d"];
  const map = (name) => [`${name}/all.yaml`, JSON.stringify(app.configMap(name, {}))];
  repository.commit("Start", Object.fromEntries(names.map(map)));
  for (const path of names)
    await api.call("PUT", `/sources/failing-${path}`, { type: "git", url: repository.path, path });
  repository.commit("Break", Object.fromEntries(names.map((name) => [`${name}/all.yaml`, "data: ["])));
  for (const name of names) await api.call("POST", `/sources/failing-${name}/refresh`);
  await open(page, "/");
  await page.getByRole("link", { name: "More sources fail" }).click();
  await expect(rows(page).filter({ hasText: "failing-" })).toHaveCount(4);
  await expect(page.getByRole("link", { name: app.namespace, exact: true })).toHaveCount(0);
});
