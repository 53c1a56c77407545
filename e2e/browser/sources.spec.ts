import { expect } from "playwright/test";
import { test } from "./fixtures";
import { alert, button, expectAccessible, expectFitsAPhone, open, rows } from "./reviewer";

const rules = (page) => page.getByRole("list", { name: "Rules" }).getByRole("listitem");

/** Pastes, because the editor indents what is typed. */
async function write(page, text: string) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("textbox", { name: "Rules as YAML" }).focus();
  await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

test("sources show their counts, revisions and live share links", async ({ page, app, driftgate: { api } }) => {
  await app.push([app.configMap("web", {})]);
  const { revisionId } = await app.push([app.configMap("web", {}), app.configMap("more", {})]);
  await api.call("POST", "/shares", { revisionId });

  await open(page, "/sources");
  await expect(rows(page)).toHaveText([/2 create/]);
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await page.getByRole("link", { name: app.namespace }).click();
  const revisions = page.getByRole("list", { name: "Revisions" }).getByRole("listitem");
  await expect(revisions).toHaveText([/CurrentWaiting2 create/, /nowReplaced1 create/]);
  await expect(revisions.first().getByRole("link")).toHaveAttribute("href", `/revisions/${revisionId}`);

  await page.goBack();
  await page.getByRole("link", { name: "Share links" }).click();
  await expect(page.getByRole("list", { name: "Live links" })).toContainText(app.namespace);
  await expectAccessible(page);
});

test("a source's last error shows in the list and on its page", async ({ page, app, cluster }) => {
  const group = `${app.namespace}.example.com`;
  const twin = (namespace) => ({ apiVersion: `${group}/v1`, kind: "Twin", metadata: { name: "same", namespace } });
  await app.push([twin(app.namespace), twin("default")]);
  await open(page, "/sources");

  // The kind turns out to have no namespaces, which makes the two manifests one object.
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
  await cluster.installCrd({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `twins.${group}` },
    spec: { group, scope: "Cluster", names: { kind: "Twin", plural: "twins" }, versions },
  });
  await expect(rows(page)).toContainText(/Twin.*same/);
  await page.getByRole("link", { name: app.namespace }).click();
  await expect(page.getByRole("main")).toContainText(/Last error:.*Twin.*same/);
});

test("rules are edited with errors on their lines, take effect, expire and are removed", async ({
  page,
  app,
  tolerated,
}) => {
  tolerated.push(/status of 400/);
  await app.change([app.configMap("web", { mode: "old" })], [app.configMap("web", { mode: "new" })]);
  await open(page, `/sources/${app.namespace}`);
  await button(page, "Edit as YAML").click();

  await write(page, "- compare: ignore\n  paths: [data.mode\n");
  await expect(alert(page, "Not valid YAML")).toContainText("Line 2");
  await expect(button(page, "Save rules")).toBeDisabled();

  await write(page, "- compare: ignore\n  paths:\n    - data.mode\n    - data[\n");
  await button(page, "Save rules").click();
  await expect(alert(page, "paths:")).toContainText("Line 4");
  await expect(page.locator(".squiggly-error")).toBeVisible();
  await expectAccessible(page);

  await write(
    page,
    `- { compare: ignore, paths: [data.mode], reason: A hotfix }
- { compare: ignore, paths: [data], expiresAt: "2020-01-01T02:00:00+02:00" }`,
  );
  await button(page, "Save rules").click();
  await expect(rules(page)).toHaveText([
    /Ignore data\.mode.*A hotfix.*Added by admin.*never expires/,
    /Expired.*expired 2020-01-01 00:00 UTC/,
  ]);
  await expect(page.getByRole("link", { name: "1 in sync" })).toBeVisible();
  await expectAccessible(page);
  await expectFitsAPhone(page);

  await rules(page).first().getByRole("button", { name: "Remove" }).click();
  await button(page, "Remove the rule").click();
  await expect(rules(page)).toHaveText([/Expired/]);
  await expect(page.getByRole("link", { name: "1 update" })).toBeVisible();
});

test("an edit never overwrites someone else's unasked, and is not lost to it", async ({
  page,
  app,
  driftgate: { api },
  tolerated,
}) => {
  tolerated.push(/status of 409/);
  const path = `/sources/${app.namespace}`;
  const saved = async () => (await api.get(`${path}/rules`)).rules.map(({ reason }) => reason);
  await app.push([]);
  await open(page, path);
  await page.keyboard.press("e");
  await write(page, "- { compare: ignore, paths: [data.a], reason: Mine }");

  // Their rule arrives while ours is on its way, so that only the server can notice.
  const theirs = { rule: { compare: "ignore", paths: ["data.b"] }, reason: "Theirs" };
  let raced = false;
  await page.route(`**${path}/rules`, async (route) => {
    if (route.request().method() === "PUT" && !raced) {
      raced = true;
      await api.call("POST", `${path}/rules`, theirs);
    }
    await route.continue();
  });
  await button(page, "Save rules").click();
  await expect(alert(page, "Someone else changed these rules")).toBeVisible();
  await expect(rules(page)).toHaveText([/Theirs/]);
  expect(await saved()).toEqual(["Theirs"]);

  await button(page, "Replace theirs with mine").click();
  await expect(rules(page)).toHaveText([/Mine/]);
  expect(await saved()).toEqual(["Mine"]);
});
