import { expect } from "playwright/test";
import { test } from "./fixtures";
import { alert, button, expectAccessible, open, status } from "./reviewer";
import { deployment, group, groups, labelled, role, times, upgrade, VERSION } from "./revision-data";

const dialog = (page) => page.getByRole("dialog");

test("an upgrade is read from its consequences down, and approved at once except for its recreate", async ({
  page,
  app,
  cluster,
}) => {
  const { namespace, configMap } = app;
  const dashboard = (query) => times(400, (line) => (line === 250 ? `expr: ${query}` : `panel ${line}`)).join("\n");
  const id = await upgrade(app, cluster, (next) => [
    ...times(70, (index) => labelled(configMap(`plain-${index}`), next ? "2.0" : "1.0")),
    deployment(namespace, "web", next ? "web:2.0" : "web:1.0"),
    deployment(namespace, "worker", "worker:1.0", next ? "jobs" : "worker"),
    role(namespace, "reader", next ? ["pods", "secrets"] : ["pods"]),
    configMap("dashboard", { json: dashboard(next ? "max(up)" : "sum(up)") }),
    configMap("same", { mode: "same" }),
    ...(next ? [configMap("broken", { "not a key": "" })] : []),
  ]);
  await page.setViewportSize({ width: 1280, height: 720 });
  await open(page, `/revisions/${id}`);

  await test.step("consequences, troubles and buttons need no scrolling", async () => {
    const [verdicts, consequences] = ["Verdicts", "Consequences"].map((name) => page.getByRole("list", { name }));
    await expect(verdicts.getByRole("listitem")).toHaveText(["73 update", "1 recreate", "1 invalid", "1 unchanged"]);
    await expect(consequences.getByRole("listitem")).toContainText([
      "1 object is deleted and created again",
      "1 role or binding gains access",
      "2 workloads restart",
      "70 objects change only a label",
    ]);
    const facts = page.getByText(new RegExp(`^Cluster .+ namespace ${namespace}`));
    const broken = page.getByRole("link", { name: `ConfigMap ${namespace}/broken` });
    const buttons = [button(page, "Reject 74 objects…"), button(page, "Approve 73 objects…")];
    for (const part of [facts, verdicts, consequences, broken, ...buttons]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
  });

  await test.step("identical changes are one row, and the riskiest row leads", async () => {
    await expect(groups(page).getByRole("heading")).toHaveText([
      /worker$/,
      /reader$/,
      /web$/,
      /dashboard$/,
      "70 ConfigMaps change only a label",
    ]);
    await expect(group(page, "70 ConfigMaps")).toContainText(`metadata.labels["${VERSION}"] 1.0 → 2.0`);
    await expect(group(page, /reader$/)).toContainText("gains access: get on secrets");
    await expect(group(page, /worker$/)).toContainText(/spec\.selector.*cannot change in place/);
    await expect(group(page, /worker$/)).toContainText("All its pods are deleted at once");
  });

  await test.step("a long text opens on what changed in it, and open rows outlast a reload", async () => {
    for (const name of [/dashboard$/, "70 ConfigMaps"]) await group(page, name).getByLabel("Details").click();
    await page.reload();
    await expect(group(page, /dashboard$/).locator("pre")).toHaveText(["expr: sum(up)", "expr: max(up)"]);
    await expect(page.getByRole("link", { name: `ConfigMap ${namespace}/plain-0` })).toHaveAttribute(
      "href",
      await app.reviewOf("plain-0"),
    );
    await expectAccessible(page);
  });

  await test.step("the batch leaves the recreate out, and tells a write from its rollout", async () => {
    await button(page, "Approve 73 objects…").click();
    await expect(dialog(page)).toContainText("worker is left out");
    await button(page, "Approve 73 objects").click();
    await expect(dialog(page).getByRole("status")).toHaveText("1 rolling out 72 applied");
    await expect(dialog(page).getByRole("listitem").first()).toContainText(/web Rolling out/);
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    expect(await cluster.audit.writes({ namespace })).toHaveLength(73);
    await expect(button(page, "Approve")).toHaveAccessibleDescription(/confirmed by name/);
  });

  await test.step("the recreate is confirmed by name, on its own row", async () => {
    const name = group(page, /worker$/).getByLabel("Type worker to confirm");
    await name.fill("web");
    await expect(button(page, "Recreate")).toBeDisabled();
    await name.fill("worker");
    await name.press("Enter");
    await expect(status(page)).toHaveText("2 rolling out 72 applied");
    expect((await cluster.admin.get(deployment(namespace, "worker", ""))).spec.selector.matchLabels.app).toBe("jobs");
  });
});

test("a plan that changes under the reader is flagged, and neither swapped nor approved", async ({
  page,
  app,
  cluster,
  driftgate,
}) => {
  const release = (mode) => ["a", "b", "c", "d"].map((name) => app.configMap(name, { mode }));
  const hotfix = (name) =>
    cluster.admin.patch(app.configMap(name), "merge", { data: { mode: "hotfix" } }, { manager: "kubectl-edit" });
  const id = await upgrade(app, cluster, (next) => release(next ? "new" : "old"));
  await open(page, `/revisions/${id}`);

  await hotfix("a");
  await expect(alert(page, "1 new plan since this page opened")).toBeVisible();
  await expect(groups(page)).toHaveText([/4 ConfigMaps.*1 superseded 3 pending.*old → new/]);

  await groups(page).getByLabel("Details").click();
  await page.getByLabel("Select all").check();
  await page.getByLabel(`Select ConfigMap ${app.namespace}/d`).uncheck();
  await button(page, "Approve 2 selected…").click();
  await expect(dialog(page)).toContainText("/a is left out. The plan has changed");
  const before = await app.reviewOf("b");
  await hotfix("b");
  await expect.poll(() => app.reviewOf("b")).not.toBe(before);
  await button(page, "Approve 2 objects").click();
  await expect(dialog(page).getByRole("heading")).toHaveText("1 of 2 approved");
  await expect(dialog(page).getByRole("listitem")).toHaveText([
    /\/b Superseded.*Refused.*Review the new plan/,
    /\/c Applied/,
  ]);
  await page.keyboard.press("Escape");
  expect(await cluster.audit.writes({ namespace: app.namespace })).toHaveLength(1);

  await button(page, "Show the current plans").click();
  await expect(groups(page).first()).toContainText(/Reverts a hand edit.*hotfix → new/);

  const { revisionId } = await driftgate.api.push(app.namespace, release("newer"));
  await alert(page, "has a newer revision").getByRole("link").click();
  await expect(page).toHaveURL(`/revisions/${revisionId}`);
  await expect(groups(page).first()).toContainText("newer");
});
