import { expect } from "playwright/test";
import { deployment, endPods, helmHook, job } from "../support/releases";
import { startTeam } from "../support/team";
import { test as base } from "./fixtures";
import { button, expectAccessible, expectFitsAPhone, open, rows } from "./reviewer";

const test = base.extend({
  driftgate: [
    async ({ cluster }, use) => {
      const roles = [
        { role: "viewer", groups: ["viewers"] },
        { role: "viewer", groups: ["neighbours"], namespaces: ["default"] },
      ];
      const team = await startTeam({ kubeconfig: cluster.kubeconfig, config: { roles } });
      await use(team);
      await team.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test.beforeEach(({ cluster }) => test.skip(!cluster.hasControllers));

const steps = (page) => page.getByRole("region", { name: "Steps" });
const stages = (page) => page.getByRole("list", { name: "Timeline" }).getByRole("listitem");
const outcome = (page) => page.getByRole("group", { name: "Outcome" });

async function approveAll(page) {
  await button(page, /^Approve \d+ objects?…$/).click();
  await button(page, /^Approve \d+ objects?$/).click();
  await button(page, "Close").click();
}

test("a release with a migration is approved once, watched to its end, and rolled back", async ({
  page,
  app,
  cluster,
}) => {
  const { namespace } = app;
  const end = (name, phase) => endPods(cluster.admin, namespace, name, phase);
  const placed = (object) => ({ ...object, metadata: { ...object.metadata, namespace } });
  const release = (version) =>
    [
      app.configMap("settings", { version }),
      deployment("web", `web:${version}`),
      helmHook(job("migrate", `migrate:${version}`), "pre-upgrade"),
    ].map(placed);

  const first = await app.push(release("1"));
  await open(page, `/revisions/${first.revisionId}`);
  await expect(steps(page)).toBeHidden();
  await approveAll(page);
  await end("web", "Running");
  await expect(outcome(page)).toHaveText("Healthy");

  await open(page, `/revisions/${(await app.push(release("2"))).revisionId}`);
  await expect(page.getByRole("article", { name: `Job ${namespace}/migrate` })).toContainText(
    "Hook, before the changes",
  );
  await expect(stages(page)).toHaveText([
    /pre-upgrade hook migrate: Waiting/,
    /Write 2 changes.*To come/,
    /healthy.*To come/,
  ]);
  await expect(page.getByRole("list", { name: "Consequences" })).toContainText("1 hook runs");
  await expect(page.getByRole("article").last()).toBeInViewport();
  await approveAll(page);
  await expect(stages(page).first()).toContainText("Running");
  expect(await app.dataOf("settings")).toEqual({ version: "1" });
  await end("migrate", "Succeeded");
  await expect(stages(page)).toHaveText([/Done/, /Done/, /Running/]);
  await expect(steps(page)).toContainText(`Deployment ${namespace}/web:`);
  await end("web", "Running");
  await expect(outcome(page)).toHaveText("Healthy");
  await expect(page.getByRole("main")).not.toContainText(/skipped|gone|has a warning/);
  await button(page, "Every step").click();
  await expect(steps(page)).toContainText(`Job ${namespace}/migrate`);

  await open(page, `/revisions/${first.revisionId}`);
  await button(page, "Roll back…").click();
  await button(page, "Review the rollback").click();
  await expect(page.getByRole("main")).toContainText(/cannot undo everything.*migrate/);
  await approveAll(page);
  await expect(stages(page).last()).toContainText("Running");
  await open(page, `/objects?source=${namespace}`);
  const web = rows(page).filter({ hasText: "Deployment" });
  await expect(web).toContainText(/In sync\s*Not ready/);
  await end("web", "Running");
  await expect(web).toContainText(/In sync\s*Healthy/);
  expect(await app.dataOf("settings")).toEqual({ version: "1" });

  await open(page, `/sources/${namespace}`);
  await expect(page.getByRole("list", { name: "Revisions" }).getByRole("listitem")).toHaveText([
    /Rolled back.*Healthy/,
    /Healthy/,
    /Healthy/,
  ]);
});

test("a failed hook shows its cause and reaches the inbox, and is retried and skipped", async ({
  page,
  app,
  cluster,
  driftgate,
}) => {
  const { namespace } = app;
  const migrate = helmHook(job("migrate"), "pre-upgrade");
  migrate.metadata.namespace = namespace;
  // Its default namespace lets the neighbours see the source, though none of its objects is there.
  const push = (objects) => driftgate.api.push(namespace, objects, { namespace: "default" });
  await push([app.configMap("settings", { version: "1" })]);
  await driftgate.api.approve(await driftgate.api.reconciliation({ namespace, name: "settings" }));
  const { revisionId } = await push([app.configMap("settings", { version: "2" }), migrate]);
  const revision = `/revisions/${revisionId}`;

  await open(page, await app.reviewOf("settings"));
  await expect(page.getByRole("main")).toContainText(/waits for an earlier step.*pre-upgrade hook Job \S+migrate/);
  await button(page, "Approve 1 change").click();
  await expect(page.getByRole("main")).toContainText("Waits for the step");
  await open(page, "/");
  const stopped = page.getByRole("region", { name: "Stopped revisions" });
  await expect(stopped).toContainText("waits for a person");
  await stopped.getByRole("link", { name: /migrate/ }).click();
  // This cluster has no kubelet to serve a log, so one is added to the server's report.
  await page.route("**/report", async (route) => {
    const lines = [...Array.from({ length: 49 }, (_, index) => `Migrating table ${index}`), "No column <b>sku</b>"];
    const report = await (await route.fetch()).json();
    await route.fulfill({ json: { ...report, logs: [{ pod: "migrate", container: "task", lines }], problems: [] } });
  });
  await button(page, "Approve hook").click();
  await endPods(cluster.admin, namespace, "migrate", "Failed");
  await expect(page.getByRole("group", { name: "Conditions" })).toContainText("BackoffLimitExceeded");
  await expect(page.getByRole("group", { name: "Events" })).toContainText("SuccessfulCreate");
  await expect(page.getByRole("group", { name: "Log of task in migrate" })).toContainText("No column <b>sku</b>");
  await expectFitsAPhone(page);

  await open(page, "/");
  await stopped.getByRole("link", { name: /has failed/ }).click();
  await expect(outcome(page)).toHaveText("Failed");
  await expect(steps(page)).toContainText("backoff limit");
  await expect(button(page, "Roll back…")).toBeEnabled();
  await expectAccessible(page);
  await expectFitsAPhone(page);
  await button(page, "Retry the step").click();
  await expect(outcome(page)).toHaveText("Running");
  await endPods(cluster.admin, namespace, "migrate", "Failed");
  await expect(outcome(page)).toHaveText("Failed");

  const { url } = await driftgate.api.call("POST", "/shares", { revisionId });
  await page.goto(url);
  await expect(page.getByRole("main")).toContainText("Hook, before the changes");
  await expect(page.getByRole("main")).not.toContainText("backoff limit");

  const context = page.context();
  const own = await context.cookies();
  async function openWith(cookies) {
    await page.goto("about:blank");
    await context.addCookies(cookies);
    await open(page, revision);
  }
  await openWith([(await driftgate.person("viewer", ["viewers"])).browserCookie]);
  await expect(steps(page)).toContainText("Only those who may approve the hook can read its log.");
  await expect(button(page, "Skip the step…")).toBeDisabled();
  await openWith([(await driftgate.person("neighbour", ["neighbours"])).browserCookie]);
  await expect(page.getByRole("main")).toContainText("None that you may see");
  await expect(page.getByRole("main")).not.toContainText(/holds no objects|migrate/);

  await openWith(own);
  await button(page, "Skip the step…").click();
  await expect(button(page, "Skip and go on")).toBeDisabled();
  await page.getByLabel("Reason").fill("Migrated by hand");
  await button(page, "Skip and go on").click();
  await expect(outcome(page)).toHaveText("Healthy");
  await expect(steps(page)).toContainText("Migrated by hand");
  expect(await app.dataOf("settings")).toEqual({ version: "2" });
});
