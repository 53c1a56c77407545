import { expect } from "playwright/test";
import { test as signedIn, watchForFaults } from "./fixtures";
import { button, chosenField, diffIsDrawn, expectAccessible, line, open, status } from "./reviewer";
import { group, groups, labelled, times, upgrade } from "./revision-data";

/** `guest` is a page that has never signed in. */
const test = signedIn.extend({
  guest: async ({ browser, driftgate, faults }, use) => {
    const context = await browser.newContext();
    await watchForFaults(context, driftgate.url, faults);
    await use(await context.newPage());
    await context.close();
  },
});

async function share(page, lifetime = "7 days") {
  await button(page, "Share").click();
  await page.getByLabel("Expires after").selectOption(lifetime);
  await button(page, "Create link").click();
  return page.getByRole("textbox", { name: "Link" }).inputValue();
}

const deadLink = (guest) => guest.getByRole("heading", { name: "This link does not work" });

test("a revision's link shows its masked diffs to a guest, reaches nothing else, and can be revoked", async ({
  page,
  guest,
  app,
  cluster,
  driftgate,
  tolerated,
}) => {
  tolerated.push(/status of 404/);
  const [markup, password] = ["<script>alert(1)</script>", "correct-horse-battery"];
  const secret = (value) => ({ ...app.configMap("login"), kind: "Secret", data: { password: btoa(value) } });
  const id = await upgrade(app, cluster, (next) => [
    ...times(3, (index) => labelled(app.configMap(`plain-${index}`), next ? "2" : "1")),
    app.configMap("page", { html: next ? markup : "none" }),
    secret(next ? password : "old-password"),
  ]);
  await open(page, `/revisions/${id}`);
  const url = await share(page);
  await expect(page.getByRole("list", { name: "Live links" }).getByRole("listitem")).toHaveCount(1);
  await expectAccessible(page);

  const requests = [];
  guest.on("request", (request) => requests.push(request));
  await guest.clock.install();
  const html = await (await guest.goto(url)).text();
  await expect(guest).toHaveTitle(new RegExp(`^Revision of ${app.namespace}: 5 changes`));
  await expect(guest.locator('meta[property="og:description"]')).toHaveAttribute(
    "content",
    /3 objects change only a label/,
  );
  await expect(groups(guest)).toHaveCount(3);
  await expect(group(guest, /page$/)).toContainText(markup);
  await expect(group(guest, /login$/)).toContainText("masked, changed");
  await group(guest, "3 ConfigMaps").getByLabel("Details").click();
  await expect(guest.getByRole("list", { name: "Field changes" })).toContainText("1 → 2");
  await expect(guest.getByRole("button", { name: /Approve|Reject|Share|Export/ })).toHaveCount(0);
  const targets = await guest.getByRole("link").evaluateAll((links) => links.map((link) => link.href.split("?")[0]));
  expect(new Set(targets)).toEqual(new Set([url]));
  await expectAccessible(guest);

  await guest.getByRole("link", { name: "data.password" }).click();
  await expect(chosenField(guest)).toContainText("data.password");
  await expect(line(guest, "desired", "password:")).toContainText("masked");
  for (const text of [html, await guest.content()]) {
    for (const spelling of [password, btoa(password)]) expect(text).not.toContain(spelling);
  }
  await guest.getByRole("link", { name: "Back to the revision" }).click();
  await expect(groups(guest)).toHaveCount(3);
  const referers = await Promise.all(requests.map((request) => request.headerValue("referer")));
  expect(referers.filter((referer) => referer?.includes("/share/"))).toEqual([]);

  await driftgate.api.push(`${app.namespace}-other`, [app.configMap("other")]);
  const otherId = (await app.reviewOf("other")).split("/").at(-1);
  expect((await guest.request.get(`${url}?reconciliation=${otherId}`)).status()).toBe(404);
  await driftgate.api.request("DELETE", `/sources/${app.namespace}-other`);
  expect((await guest.request.get(`${driftgate.url}/api/v1/revisions/${id}`)).status()).toBe(401);

  await button(page, "Revoke").click();
  await expect(page.getByText("No links are live")).toBeVisible();
  await guest.clock.runFor("00:16");
  await expect(deadLink(guest)).toBeVisible();
  expect((await guest.goto(url)).status()).toBe(404);
  await expect(deadLink(guest)).toBeVisible();
  await expect(guest.getByRole("link")).toHaveCount(0);
  await expectAccessible(guest);
});

test("a reconciliation's link keeps its diff, follows its state, and expires", async ({
  page,
  guest,
  app,
  driftgate: { api },
  tolerated,
}) => {
  tolerated.push(/status of 404/);
  await app.change([app.configMap("web", { mode: "old" })], [app.configMap("web", { mode: "new" })]);
  const reconciliation = await api.reconciliation({ namespace: app.namespace });
  await open(page, `/reconciliations/${reconciliation.id}`);
  const url = await share(page, "1 hour");
  const [made] = (await api.get(`/shares?reconciliationId=${reconciliation.id}`)).items;
  expect(Date.parse(made.expiresAt) - Date.parse(made.createdAt)).toBeCloseTo(3_600_000, -4);

  await guest.clock.install();
  await guest.goto(`${url}?field=data.mode`);
  await expect(guest).toHaveTitle(new RegExp(`^Update ConfigMap ${app.namespace}/web`));
  await expect(chosenField(guest)).toContainText("data.mode");
  await expect(status(guest)).toHaveText("Pending");
  await expect(guest.getByRole("button", { name: /Approve|Reject|Keep/ })).toHaveCount(0);
  await diffIsDrawn(guest);
  await expectAccessible(guest);

  await api.approve(reconciliation);
  await guest.clock.runFor("00:16");
  await expect(status(guest)).toHaveText("Applied");
  await expect(line(guest, "observed", "mode:")).toContainText("old");

  const brief = await api.call("POST", "/shares", { reconciliationId: reconciliation.id, expiresInSeconds: 1 });
  await expect.poll(async () => (await guest.request.get(brief.url)).status()).toBe(404);
  await guest.goto(brief.url);
  await expect(deadLink(guest)).toBeVisible();
});

test("a guest sees that a password in a file changes, and only a reviewer sees the password", async ({
  page,
  guest,
  app,
  cluster,
}) => {
  const file = (word) => `level = ${word}\npassword = canary-${word}\nurl = postgres://app:canary@db/shop\n`;
  const id = await upgrade(app, cluster, (next) => [app.configMap("settings", { ini: file(next ? "debug" : "info") })]);
  await open(page, `/revisions/${id}`);
  await expect(page.getByRole("main")).toContainText("canary-debug");
  await guest.goto(await share(page));
  await expect(guest.getByRole("main")).toContainText("<masked, changed>");
  await expect(guest.getByRole("main")).toContainText("debug");
  expect(await guest.content()).not.toContain("canary");
});
