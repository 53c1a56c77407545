import { expect } from "playwright/test";
import { test } from "./fixtures";
import { alert, approve, button, expectAccessible, fields, line, open, status } from "./reviewer";

test.use({ viewport: { width: 1280, height: 720 }, permissions: ["clipboard-read", "clipboard-write"] });

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const HAND = { manager: "kubectl-edit" };

const deployment = ({ namespace }, name, image, app = name) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name, namespace },
  spec: {
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app } }, spec: { containers: [{ name: "app", image }] } },
  },
});

/** Deployments that were in sync until someone changed their image by hand. */
async function hotfix(app, { admin }, ...names) {
  const all = names.map((name) => deployment(app, name, "shop:1"));
  await app.change(all, all);
  const patch = [{ op: "replace", path: "/spec/template/spec/containers/0/image", value: "shop:hotfix" }];
  for (const one of all) await admin.patch(one, "json", patch, HAND);
  const reviews = await Promise.all(names.map((name) => app.reviewOf(name)));
  return reviews[0];
}

test("a banner says what is new in the successor, and the old plan cannot be approved", async ({
  page,
  app,
  driftgate,
}) => {
  const before = app.configMap("web", { a: "1", b: "1", c: "1", d: "1" });
  await app.change([before], [app.configMap("web", { a: "2", b: "2", c: "1", d: "2" })]);
  const { id, digest } = await driftgate.api.reconciliation({ namespace: app.namespace });
  await open(page, `/reconciliations/${id}`);
  await app.push([app.configMap("web", { a: "1", b: "3", c: "2", d: "2" })]);

  await expect(page.getByRole("list", { name: "What is new" }).getByRole("listitem")).toHaveText([
    'New data.c "1" → "2"',
    'Other values data.b "1" → "3"',
    "Gone data.a",
  ]);
  await expect(fields(page)).toHaveText([/^data\.a/, /^data\.b .* to "2"/, /^data\.d/]);
  await expect(button(page, "Approve 3 changes")).toHaveAccessibleDescription(/The plan has changed/);
  const refusal = await driftgate.api.request("POST", `/reconciliations/${id}/approve`, { digest });
  expect(refusal.body.code).toBe("stale-digest");
  await expectAccessible(page);
});

test("a blocked button and the server give the same reason", async ({ page, app, driftgate: { api } }) => {
  await app.push([app.configMap("web", {})]);
  const { id, digest } = await api.reconciliation({ namespace: app.namespace });
  await api.call("POST", `/reconciliations/${id}/reject`, { digest });
  await open(page, `/reconciliations/${id}`);

  const { body } = await api.request("POST", `/reconciliations/${id}/approve`, { digest });
  await expect(button(page, "Approve create")).toBeDisabled();
  const reason = "It was rejected. Reopen it to decide again.";
  await expect(button(page, "Approve create")).toHaveAccessibleDescription(reason);
  expect(body.detail).toContain(reason);
});

test("a recreate names its cause, and its key still asks for the name", async ({ page, app, cluster }) => {
  await app.change([deployment(app, "web", "shop:1")], [deployment(app, "web", "shop:1", "other")]);
  await open(page, await app.reviewOf("web"));
  await expect(page.getByText(/needs a recreate, because spec\.selector/)).toBeInViewport({ ratio: 1 });

  await page.keyboard.press("a");
  await expect(page.getByLabel("Type web to confirm")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("pods are deleted");
  expect(await cluster.audit.writes({ namespace: app.namespace })).toEqual([]);
  await page.keyboard.type("web\n");
  await expect(status(page)).toHaveText("Applied");
});

test("a hotfix is kept by a rule after a preview, or copied as a snippet", async ({
  page,
  app,
  cluster,
  driftgate: { api },
}) => {
  await open(page, await hotfix(app, cluster, "web", "cart"));
  for (const first of [page.getByText(/Reverts a hand edit/), button(page, "Approve 1 change")]) {
    await expect(first).toBeInViewport({ ratio: 1 });
  }
  await expect(line(page, "observed", "shop:hotfix")).toBeInViewport();
  await button(page, /^Keep /).click();

  const silenced = page.getByRole("list", { name: "Silenced" }).getByRole("listitem");
  await expect(silenced).toHaveText([/\/web comes into sync/]);
  for (const scope of [/every Deployment/, /set by kubectl-edit/]) {
    await page.getByRole("radio", { name: scope }).check();
    await expect(silenced).toHaveCount(2);
  }
  await button(page, "Copy snippet").click();
  expect(await clipboard(page)).toBe(
    "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n" +
      "spec:\n  template:\n    spec:\n      containers:\n        - name: app\n          image: shop:hotfix\n",
  );
  await expectAccessible(page);

  await page.getByRole("radio", { name: /This value only/ }).check();
  await expect(silenced).toHaveCount(1);
  await button(page, "Save rule").click();
  await expect(page.getByLabel("Reason")).toBeFocused();
  await page.getByLabel("Reason").fill("Until the fix is released");
  await page.getByLabel("Expires").selectOption("In 1 day");
  await button(page, "Save rule").click();
  await expect(alert(page, "A rule now keeps")).toBeVisible();
  await expect(status(page)).toHaveText("Resolved");
  await expect(page.getByText(/Reverts a hand edit/)).toHaveCount(0);

  const [rule] = (await api.get(`/sources/${app.namespace}/rules`)).rules;
  expect(rule).toMatchObject({
    compare: "keep",
    value: "shop:hotfix",
    match: { name: "web" },
    reason: "Until the fix is released",
  });
  expect((Date.parse(rule.expiresAt) - Date.parse(rule.createdAt)) / 3_600_000).toBeCloseTo(24, 1);
  expect((await api.object({ namespace: app.namespace, name: "cart" })).verdict).toBe("update");
  expect(await cluster.audit.writes({ namespace: app.namespace })).toEqual([]);
});

test("on a phone, a write is applied before it took, and the timeline keeps it", async ({ page, app, cluster }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, await hotfix(app, cluster, "web"));
  await expect(line(page, "desired", "image:")).toHaveText([/shop:hotfix/, /shop:1/]);
  await page.getByLabel("Comment").fill("The fix is out");
  await approve(page, "Approve 1 change");
  await expect(alert(page, "still rolling out")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);

  // No kubelet runs here, and a controller would undo a made-up status, so the rollout is finished by needing no pods.
  const web = deployment(app, "web");
  const { metadata } = await cluster.admin.patch(web, "merge", { spec: { replicas: 0 } });
  if (!cluster.hasControllers) {
    const conditions = [
      { type: "Available", status: "True" },
      { type: "Progressing", status: "True", reason: "NewReplicaSetAvailable" },
    ];
    const done = { status: { observedGeneration: metadata.generation, conditions } };
    await cluster.admin.patch(web, "merge", done, { subresource: "status" });
  }
  await expect(alert(page, "It took")).toBeVisible();

  await page.getByRole("link", { name: "object and timeline" }).click();
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText("The fix is out");
  await expectAccessible(page);
});
