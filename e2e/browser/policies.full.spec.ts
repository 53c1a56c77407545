import { expect } from "playwright/test";
import { startTeam } from "../support/team";
import { test as base } from "./fixtures";
import { button, expectAccessible, expectFitsAPhone, open, rows, status } from "./reviewer";

const policies = [
  {
    name: "production",
    description: "Two pairs of eyes",
    approvals: 2,
    including: ["sre"],
    notBySubmitter: true,
    expiresAfter: "4h",
  },
  {
    name: "weekend",
    match: { kinds: ["Secret"] },
    freeze: [{ cron: "0 18 * * FRI", duration: "60h", timeZone: "Europe/Berlin" }],
  },
];

const test = base.extend({
  driftgate: [
    async ({ cluster }, use) => {
      const team = await startTeam({ kubeconfig: cluster.kubeconfig, config: { policies } });
      await use(team);
      await team.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

test("pages say what is still needed, and an override stands out in the audit log", async ({
  page,
  app,
  driftgate,
}) => {
  const { namespace } = app;
  const check = async () => {
    await expectAccessible(page);
    await expectFitsAPhone(page);
  };
  const root = await driftgate.person("root", ["admins"]);
  const bo = await driftgate.person("bo", ["approvers"]);
  const { revisionId } = await root.api.push(namespace, [app.configMap("web", { mode: "first" })]);
  const { id, digest } = await root.api.reconciliation({ namespace, name: "web" });
  const needs = "1 of 2, needs someone from sre";

  await page.context().addCookies([bo.browserCookie]);
  await open(page, `/revisions/${revisionId}`);
  await button(page, "Approve 1 object…").click();
  await button(page, "Approve 1 object").click();
  await expect(page.getByRole("list", { name: "Outcomes" })).toContainText(needs);
  await button(page, "Close").click();
  await expect(page.getByRole("article")).toContainText(needs);
  await expect(page.getByRole("main")).toContainText("You have already approved it.");
  await check();
  expect((await bo.api.request("POST", `/reconciliations/${id}/approve`, { digest })).body.code).toBe("against-policy");
  await open(page, "/");
  await expect(rows(page)).toContainText([needs]);
  await check();
  await open(page, "/policies");
  await expect(page.getByRole("article", { name: "production" })).toContainText("Someone from sre");
  await check();

  await page.context().addCookies([root.browserCookie]);
  await open(page, `/reconciliations/${id}`);
  await expect(button(page, "Approve create")).toBeDisabled();
  await expect(page.getByRole("main")).toContainText("You submitted it");
  await check();
  await button(page, "Override…").click();
  await expect(button(page, "Override and write")).toBeDisabled();
  await page.getByLabel("Reason").fill("The shop is down");
  await button(page, "Override and write").click();
  await expect(status(page)).toHaveText("Applied");

  await open(page, "/sources");
  await check();
  await open(page, "/history");
  await page.getByRole("link", { name: "Audit log" }).click();
  const entries = page.getByRole("list", { name: "Audit log" }).getByRole("listitem");
  await expect(entries.first()).toContainText(/Applied.*approved by bo.* and root.*override/);
  await check();
  await page.getByLabel("Type").selectOption("Override");
  await expect(entries).toHaveText([/Override.*The shop is down.*by root/]);
  const exported = await page.request.get(await page.getByRole("link", { name: /^Export/ }).getAttribute("href"));
  expect(JSON.parse(await exported.text())).toMatchObject({ type: "overridden", via: "oidc", reconciliationId: id });
  await page.getByLabel("To", { exact: true }).fill("2000-01-01");
  await expect(page.getByRole("main")).toContainText("Nothing matches");

  const types = (await root.api.get("/audit")).items.map(({ type }) => type);
  expect(types).toEqual(
    expect.arrayContaining(["policies-changed", "roles-changed", "signed-in", "token-created", "source-created"]),
  );
  expect((await bo.api.request("GET", "/audit/export")).status).toBe(403);
});
