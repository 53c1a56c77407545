import { expect } from "playwright/test";
import { test } from "./fixtures";
import { freezeWrites } from "./freeze-writes";
import { alert, approve, button, diffIsDrawn, expectAccessible, fields, line, open, rows, status } from "./reviewer";

test("a rejection writes nothing, and can be reopened", async ({ page, app, cluster }) => {
  await app.change([app.configMap("web", { mode: "old" })], [app.configMap("web", { mode: "new" })]);
  await open(page, await app.reviewOf("web"));

  await page.getByLabel("Comment").fill("Not during the sale");
  await button(page, "Reject").click();
  await expect(status(page)).toHaveText("Rejected");
  await expect(button(page, "Approve 1 change")).toBeDisabled();
  await expect(button(page, "Approve 1 change")).toHaveAccessibleDescription(/Reopen it/);

  await page.getByRole("link", { name: "Back to the inbox" }).click();
  await expect(page.getByText("Nothing awaits a decision")).toBeVisible();
  await page.getByRole("link", { name: "Rejected 1" }).click();
  await expect(page).toHaveURL("/?view=rejected");
  await rows(page).getByRole("link").click();
  await button(page, "Reopen").click();
  await expect(status(page)).toHaveText("Pending");
  expect(await cluster.audit.writes({ namespace: app.namespace })).toEqual([]);

  await approve(page, "Approve 1 change");
  const decisions = page.getByRole("list", { name: "Decisions" }).getByRole("listitem");
  await expect(decisions).toHaveText([/rejected .* Not during the sale/, /reopened/, /approved/]);
  expect(await cluster.audit.writes({ namespace: app.namespace })).toHaveLength(1);
  expect(await app.dataOf("web")).toEqual({ mode: "new" });
});

test("when the object changes under an open page, the diff stays and a banner offers the new plan", async ({
  page,
  app,
  cluster,
}) => {
  await app.change([app.configMap("web", { mode: "old" })], [app.configMap("web", { mode: "new" })]);
  await open(page, await app.reviewOf("web"));
  await cluster.admin.patch(app.configMap("web"), "merge", { data: { mode: "hotfix" } }, { manager: "kubectl-edit" });

  await expect(alert(page, "The plan has changed")).toBeVisible();
  await expect(button(page, "Approve 1 change")).toBeDisabled();
  await expect(line(page, "observed", "mode:")).toContainText("old");

  await page.getByRole("link", { name: "Review the new plan" }).click();
  await expect(fields(page)).toHaveText([/drifted observed "hotfix" desired "new"/]);
  await approve(page, "Approve 1 change");
  expect(await app.dataOf("web")).toEqual({ mode: "new" });
});

test("a page that has not heard of the change has its approval refused", async ({ page, app, cluster, tolerated }) => {
  tolerated.push(/status of 409/);
  await app.change([app.configMap("web", { mode: "old" })], [app.configMap("web", { mode: "new" })]);
  const review = await app.reviewOf("web");
  await page.route("**/api/v1/events", () => {});
  await page.goto(review);
  await diffIsDrawn(page);
  await cluster.admin.patch(app.configMap("web"), "merge", { data: { mode: "hotfix" } }, { manager: "kubectl-edit" });
  await expect.poll(() => app.reviewOf("web")).not.toBe(review);

  await button(page, "Approve 1 change").click();
  await expect(alert(page, "Your decision was refused").getByRole("link")).toHaveAttribute(
    "href",
    await app.reviewOf("web"),
  );
  expect(await cluster.audit.writes({ namespace: app.namespace })).toEqual([]);
  expect(await app.dataOf("web")).toEqual({ mode: "hotfix" });
});

test("an approval that must wait is not shown as applied", async ({ page, app, cluster }) => {
  const later = `${app.namespace}-later`;
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: later } };
  const early = { ...app.configMap("early", { a: "1" }), metadata: { name: "early", namespace: later } };
  await app.push([namespace, early]);
  await open(page, "/");
  await page.getByRole("link", { name: `ConfigMap ${later}/early` }).click();

  await expect(page.getByText("The API server has not checked this plan")).toBeVisible();
  await button(page, "Approve create").click();
  await expect(status(page)).toHaveText("Approved");
  await expect(alert(page, "Not applied yet")).toContainText(later);

  await cluster.admin.create(namespace);
  await expect(status(page)).toHaveText("Applied");
  expect((await cluster.admin.get(early)).data).toEqual({ a: "1" });
});

test("a batch approves what was seen, and never a recreate", async ({ page, app }) => {
  const maps = (mode, late = mode) => [
    app.configMap("one", { mode }),
    app.configMap("two", { mode }),
    app.configMap("moving", { mode: late }),
    app.configMap("frozen", { mode }, { immutable: true }),
  ];
  await app.change(maps("old"), maps("new"));
  await open(page, "/");
  await page.getByLabel("Select all").check();
  await button(page, "Approve…").click();
  await app.push(maps("new", "newer"));
  await expect(page.getByText("3 selected")).toBeAttached();

  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/frozen is left out\. A recreate destroys/);
  await expect(dialog.getByRole("listitem").filter({ hasText: "old → new" })).toHaveText([/^3 objects/]);
  await button(page, "Approve 3 objects").click();
  await expect(dialog).toHaveAccessibleName("2 of 3 approved");
  await expect(dialog.getByRole("listitem").filter({ hasText: "/moving" })).toContainText("Refused");
  await expectAccessible(page);
  await button(page, "Close").click();

  await expect(rows(page)).toHaveCount(2);
  const modes = await Promise.all(
    ["one", "two", "moving", "frozen"].map(async (name) => (await app.dataOf(name)).mode),
  );
  expect(modes).toEqual(["new", "new", "old", "old"]);

  await page.getByLabel("Select all").check();
  await button(page, "Reject…").click();
  await button(page, "Reject 2 objects").click();
  await expect(dialog.getByRole("listitem")).toHaveText([/Rejected\s*$/, /Rejected\s*$/]);
  await open(page, "/?view=done");
  await expect(rows(page).filter({ hasText: `${app.namespace}/one` })).toContainText("Applied");
});

test("a failed write says why, and can be tried again", async ({ page, app, cluster: { admin } }) => {
  await app.change([app.configMap("web", { mode: "old" })], [app.configMap("web", { mode: "new" })]);
  const thaw = await freezeWrites(admin, app.configMap("web"));

  await open(page, await app.reviewOf("web"));
  await button(page, "Approve 1 change").click();
  await expect(status(page)).toHaveText("Failed");
  await expect(alert(page, "The write failed")).toContainText("Changes are frozen");

  await thaw();
  await approve(page, "Retry 1 change");
  expect(await app.dataOf("web")).toEqual({ mode: "new" });
});
