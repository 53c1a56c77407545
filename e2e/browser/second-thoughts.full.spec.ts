import { expect } from "playwright/test";
import { freePort } from "../../lib/sandbox/control-plane";
import { applyGateManifest } from "../support/gate";
import { startTeam } from "../support/team";
import { test as base } from "./fixtures";
import { alert, approve, button, chosenField, fields, open, rows, status } from "./reviewer";

const policies = [
  { name: "two-eyes", match: { kinds: ["ServiceAccount"] }, approvals: 2 },
  {
    name: "always-frozen",
    match: { kinds: ["Secret"] },
    freeze: [{ cron: "0 0 * * *", duration: "25h", timeZone: "UTC" }],
  },
];
const roles = [
  { role: "admin", groups: ["admins"] },
  { role: "viewer", groups: ["shop"], namespaces: ["shop"] },
];

const test = base.extend({
  driftgate: [
    async ({ cluster }, use) => {
      const args = ["--gate-port", String(await freePort())];
      const team = await startTeam({ kubeconfig: cluster.kubeconfig, config: { policies, roles }, args });
      await use(team);
      await team.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

async function openReview(page, app) {
  await app.change([app.configMap("web", { a: "1", b: "1" })], [app.configMap("web", { a: "2", b: "2" })]);
  await open(page, await app.reviewOf("web"));
}

test("a shared link opens on the field that was chosen", async ({ page, app }) => {
  await openReview(page, app);
  await fields(page).filter({ hasText: "data.b" }).click();
  await button(page, "Share").click();
  await button(page, "Create link").click();
  await page.goto(await page.getByLabel("Link", { exact: true }).inputValue());
  await expect(chosenField(page)).toContainText("data.b");
});

test("the second half of a double click undoes nothing, and a lost answer is no failure", async ({
  page,
  app,
  tolerated,
}) => {
  await openReview(page, app);
  const { x, y } = await button(page, "Reject").boundingBox();
  await page.mouse.click(x + 30, y + 10);
  await expect(button(page, "Reopen")).toBeAttached();
  await page.mouse.click(x + 30, y + 10);
  await expect(button(page, "Reopen")).toBeEnabled();
  await expect(status(page)).toHaveText("Rejected");
  await button(page, "Reopen").click();

  tolerated.push(/ERR_FAILED/);
  await page.route("**/approve", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await button(page, "Approve 2 changes").click();
  await expect(status(page)).toHaveText("Applied");
  await expect(alert(page, "Your decision")).toHaveCount(0);
});

/** As a browser reports it, with `between` done after the first half. */
async function doubleClick(page, target, between) {
  await target.hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    if (clickCount === 1) await between();
  }
}

test("a double click revokes one link, and a lost answer is not called a refusal", async ({ page, app, tolerated }) => {
  await openReview(page, app);
  await button(page, "Share").click();
  const links = page.getByRole("list", { name: "Live links" }).getByRole("listitem");
  const sent = [];
  page.on("request", (request) => request.url().includes("/shares") && sent.push(request.method()));
  await doubleClick(page, button(page, "Create link"), async () => {
    await expect(links).toHaveCount(1);
    await button(page, "Create link").hover();
  });
  tolerated.push(/ERR_FAILED/);
  await page.route("**/shares", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Create link").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("It is not known whether this went through");
  await expect(links).toHaveCount(2);

  await open(page, "/shares");
  await doubleClick(page, button(page, "Revoke").first(), async () => {
    await expect(links).toHaveCount(1);
    await expect(button(page, "Revoke")).toBeEnabled();
  });
  await open(page, "/shares");
  await expect(links).toHaveCount(1);
  expect(sent.filter((method) => method !== "GET")).toEqual(["POST", "POST", "DELETE"]);
});

test("a batch whose answer is lost shows what became of it", async ({ page, app, tolerated }) => {
  await app.push([app.configMap("one", { n: "1" }), app.configMap("two", { n: "1" })]);
  await open(page, `/?source=${app.namespace}`);
  await page.getByLabel("Select all").check();
  await button(page, "Approve…").click();
  await page.getByRole("textbox", { name: "Comment" }).fill("Looks right");
  tolerated.push(/ERR_FAILED/);
  await page.route("**/approve", (route) => route.abort(), { times: 1 });
  await button(page, "Approve 2 objects").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText("not on record so far");
  await expect(page.getByRole("textbox", { name: "Comment" })).toHaveValue("Looks right");

  await page.route("**/approve", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Approve 2 objects").click();
  await expect(dialog).toHaveAccessibleName("2 of 2 approved");
  await expect(dialog.getByRole("status")).toHaveText("2 applied");
  await expect(dialog.getByRole("alert")).toHaveCount(0);
});

test("an object that was written twice counts once, also in a link that keeps its open row", async ({
  page,
  app,
  cluster,
  driftgate: { api },
}) => {
  const [one, two] = [app.configMap("one", { n: "1" }), app.configMap("two", { m: "1" })];
  const { revisionId } = await app.push([one, two]);
  const approveOne = async () => {
    await open(page, await app.reviewOf("one"));
    await approve(page, /^Approve/);
  };
  await approveOne();
  await cluster.admin.patch(one, "merge", { data: { n: "2" } }, { manager: "kubectl-edit" });
  await expect.poll(async () => (await api.get(`/revisions/${revisionId}`)).reconciliations).toHaveLength(3);
  await approveOne();

  await open(page, `/revisions/${revisionId}`);
  await expect(status(page)).toHaveText("1 pending 1 applied");
  await button(page, "Details").first().click();
  await button(page, "Share").click();
  await button(page, "Create link").click();
  await page.goto(await page.getByLabel("Link", { exact: true }).inputValue());
  await expect(page).toHaveTitle(/2 changes/);
  await expect(button(page, "Details").first()).toHaveAttribute("aria-expanded", "true");
});

test("every page tells a viewer who sees nothing that their role is the cause", async ({
  page,
  app,
  driftgate,
  tolerated,
}) => {
  tolerated.push(/status of 404/);
  const { revisionId } = await app.push([app.configMap("web", { a: "1" })]);
  const object = await driftgate.api.object({ source: app.namespace, name: "web" });
  const hidden = [
    await app.reviewOf("web"),
    `/revisions/${revisionId}`,
    `/objects/${object.id}`,
    `/sources/${app.namespace}`,
  ];
  await page.context().addCookies([(await driftgate.person("vi", ["shop"])).browserCookie]);
  for (const path of ["/", "/overview", "/objects", "/sources"]) {
    await open(page, path);
    await expect(page.getByRole("main")).toContainText("None that you may see");
  }
  for (const path of hidden) {
    await page.goto(path);
    await expect(page.getByRole("main")).toContainText("Your roles may not cover it");
  }
  for (const path of ["/drift", "/fights", "/history", "/policies", "/writers", "/shares", "/compare"]) {
    await open(page, path);
    await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);
  }
});

test("an override that fails keeps its words, and its entry is found by policy, words, user and day", async ({
  page,
  app,
  driftgate,
  tolerated,
}) => {
  await driftgate.person("early-bird", ["admins"]);
  await app.push([{ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot", namespace: app.namespace } }]);
  await open(page, await app.reviewOf("robot"));
  await page.getByRole("textbox", { name: /comment/i }).fill("Told the team");
  await button(page, "Override…").click();
  await page.getByLabel("Reason").fill("The shop is down");
  tolerated.push(/ERR_FAILED/);
  await page.route("**/approve", (route) => route.abort(), { times: 1 });
  await button(page, "Override and write").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not on record");
  await button(page, "Override and write").click();
  await expect(status(page)).toHaveText("Applied");

  await open(page, "/history?q=team+ROBOT");
  await expect(rows(page)).toHaveText([/Overrides two-eyes.*Told the team.*The shop is down/]);
  await open(page, "/audit?type=overridden");
  await expect(page.getByLabel("User")).toContainText("early-bird@example.com");
  await open(page, "/audit?q=override+planned-nowhere");
  await expect(page.getByRole("main")).toContainText("Nothing matches");
  await open(page, "/audit?q=override");
  await expect(page.getByRole("list", { name: "Audit log" })).toContainText("Overrides two-eyes");
  await page.getByLabel("To", { exact: true }).pressSequentially("01022003", { delay: 30 });
  await expect(page.getByLabel("To", { exact: true })).toHaveValue("2003-01-02");
  await expect(page).toHaveURL(/to=2003-01-02/);
});

test("a limited viewer is told their token's rights, a form's fault, and why the audit log is shut", async ({
  page,
  driftgate,
  tolerated,
}) => {
  tolerated.push(/status of 40[04]/);
  await page.context().addCookies([(await driftgate.person("vi", ["shop"])).browserCookie]);
  await open(page, "/tokens");
  await expect(page.getByRole("region", { name: "API tokens" })).toContainText("test · viewer in namespace shop");
  await button(page, "New token").click();
  await page.getByLabel("Name", { exact: true }).fill(" ");
  await button(page, "Create token").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText('The field "name" is not valid. Use 1 to 63');
  await page.goto("/audit");
  await expect(page.getByRole("main")).toContainText("It needs the admin role with no limit");
});

test("a gate says when its webhook lags behind, and that an override writes nothing", async ({
  page,
  cluster,
  driftgate: { api },
}) => {
  const namespace = await cluster.namespace();
  const gate = { type: "gate", mode: "hold", failurePolicy: "Fail", namespaces: [namespace], kinds: ["Secret"] };
  const apply = async () => applyGateManifest(cluster, await api.get("/sources/door/gate-manifest"));
  await api.call("PUT", "/sources/door", { ...gate, requesters: ["somebody"] });
  await open(page, "/sources/door");
  await expect(alert(page, "This gate is not in force")).toBeVisible();
  await apply();
  expect(await api.get("/sources/door/gate-status")).toMatchObject({ state: "current" });

  await api.call("PUT", "/sources/door", gate);
  await expect(alert(page, "webhook is out of date")).toContainText("It has the earlier requesters");
  const remove = await apply();
  await expect(alert(page, "webhook")).toHaveCount(0);

  const secret = { apiVersion: "v1", kind: "Secret", metadata: { generateName: "held-", namespace } };
  await expect
    .poll(() =>
      cluster.admin.create(secret).then(
        () => "admitted",
        () => "held",
      ),
    )
    .toBe("held");
  await open(page, `/reconciliations/${(await api.get("/reconciliations?source=door")).items[0].id}`);
  await button(page, "Override…").click();
  await expect(page.getByRole("dialog")).toContainText("The requester must try again");
  await expect(button(page, "Override and write")).toHaveCount(0);
  await remove();
});
