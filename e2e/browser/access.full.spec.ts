import AxeBuilder from "@axe-core/playwright";
import { expect, test as base } from "playwright/test";
import { apiClient } from "../support/api-client";
import { spawnDriftgate, startServe } from "../support/driftgate";
import { configMap } from "../support/engine";
import { reviewedSource } from "../support/reviewed-source";
import { GROUP_ROLES, startTeam } from "../support/team";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { startTestCluster } from "../support/test-cluster";

const test = base.extend({
  team: [
    async ({}, use) => {
      const cluster = await startTestCluster();
      const roles = [...GROUP_ROLES, { role: "viewer", groups: ["tenants"], namespaces: ["tenant"] }];
      const server = await startTeam({ kubeconfig: cluster.kubeconfig, config: { roles } });
      const app = await reviewedSource(
        cluster,
        server.api,
        [configMap("web", { mode: "new" })],
        [configMap("web", { mode: "old" })],
      );
      await use({
        ...server,
        app,
        kubeconfig: cluster.kubeconfig,
        review: `/reconciliations/${(await app.open("web")).id}`,
      });
      await server.stop();
      await cluster.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
  baseURL: ({ team }, use) => use(team.url),
});

// The browser does not know the test provider's certificate. The server does check it.
test.use({ ignoreHTTPSErrors: true });

async function signInAs(page, account) {
  await page.getByRole("link", { name: "Sign in with single sign-on" }).click();
  await page.getByLabel("Account").fill(account);
  await page.getByRole("button", { name: "Continue" }).click();
}

async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  }
}

test("a pasted link survives signing in, and the decision bears the person's name", async ({ page, team }) => {
  team.provider.accounts.set("ann", { email: "ann@example.com", email_verified: true, groups: ["approvers"] });
  const link = `${team.review}?field=data.mode`;
  await page.goto(link);
  await expectAccessible(page);
  await signInAs(page, "ann");
  await expect(page).toHaveURL(link);

  await page.getByRole("button", { name: "Reject" }).click();
  await page.getByRole("button", { name: "Reopen" }).click();
  await expect(page.getByRole("button", { name: "Approve 1 change" })).toBeEnabled();
  expect((await team.api.get(team.review)).decisions).toMatchObject([
    { by: "ann@example.com" },
    { by: "ann@example.com" },
  ]);

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/sign-in");
  await page.goto(link);
  await expect(page).toHaveURL(/sign-in\?next=/);
});

test("the sign-in page says only its own words", async ({ page, team }) => {
  await page.goto("/sign-in?failure=Call+this+number");
  await expect(page.getByRole("main")).not.toContainText("Call this number");
  await signInAs(page, "nobody-known");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("The provider did not confirm who you are.");
  await expect(page.getByRole("main")).not.toContainText("nobody-known");

  team.provider.accounts.set("guest", {});
  await signInAs(page, "guest");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("You have no role in Driftgate.");
  await expectAccessible(page);
});

test("a viewer's buttons are disabled, and say why", async ({ page, context, team }) => {
  await context.addCookies([(await team.person("vic", ["viewers"])).browserCookie]);
  const pages = {
    [team.review]: {
      "Approve 1 change": /approver role/,
      Reject: /approver role/,
      Share: /submitter or approver role/,
    },
    [`/revisions/${team.app.revisionId}`]: { Approve: /approver role/, Share: /submitter or approver role/ },
    "/sources": { "Add source": /admin role/ },
    [`/sources/${team.app.source}`]: {
      Refresh: /submitter/,
      "Edit settings": /admin/,
      Delete: /admin/,
      "Edit as YAML": /admin/,
    },
  };
  for (const [path, buttons] of Object.entries(pages)) {
    await page.goto(path);
    for (const [name, reason] of Object.entries(buttons)) {
      const button = page.getByRole("button", { name, exact: true });
      await expect(button).toBeDisabled();
      await expect(button).toHaveAccessibleDescription(reason);
    }
  }

  // A phone and a keyboard show no tooltip.
  const said = page.getByRole("alert").filter({ hasText: "admin role" });
  await page.getByRole("button", { name: "Delete" }).press("Enter");
  await expect(said).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(said).toHaveCount(0);
  await page.getByRole("button", { name: "Edit settings" }).click({ force: true });
  await expect(said).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("a viewer gets nothing to select, and finds the source from a review and a revision", async ({
  page,
  context,
  team,
}) => {
  await context.addCookies([(await team.person("vic", ["viewers"])).browserCookie]);
  const revision = `/revisions/${team.app.revisionId}`;
  for (const path of ["/", revision]) {
    await page.goto(path);
    await expect(page.getByRole("link", { name: /ConfigMap .*web/ })).toBeVisible();
    await expect(page.getByRole("checkbox")).toHaveCount(0);
  }
  for (const path of [revision, team.review]) {
    await page.goto(path);
    await page.getByRole("link", { name: team.app.source, exact: true }).click();
    await expect(page).toHaveURL(`/sources/${team.app.source}`);
  }
});

test("an empty page tells someone with limits that it covers only their part", async ({ page, context, team }) => {
  const caveat = page.getByText("This page covers only what your roles let you see.");
  await context.addCookies([(await team.person("vic", ["viewers"])).browserCookie]);
  await page.goto("/fights");
  await expect(page.getByRole("heading", { name: "Nothing is fighting" })).toBeVisible();
  await expect(caveat).toHaveCount(0);

  await context.addCookies([(await team.person("tess", ["tenants"])).browserCookie]);
  for (const path of ["/fights", "/drift", "/history", "/policies", "/writers"]) {
    await page.goto(path);
    await expect(caveat).toBeVisible();
  }
});

test("a review's diff does not widen the page", async ({ page, context, team }) => {
  await context.addCookies([(await team.person("vic", ["viewers"])).browserCookie]);
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(team.review);
  await expect(page.locator(".monaco-diff-editor .view-line").first()).toBeVisible();
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(1280);
});

test("a token is made, shown once, used and revoked", async ({ page, context, team }) => {
  await context.addCookies([(await team.person("sam", ["submitters"])).browserCookie]);
  await page.goto("/");
  await page.getByRole("link", { name: "sam@example.com: account and tokens" }).click();
  await expect(page.getByRole("definition")).toHaveText(["sam@example.com", "submitters", "submitter everywhere"]);

  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name", { exact: true }).fill("pipeline");
  await page.getByLabel("Role").selectOption("submitter");
  await page.getByLabel("Sources").fill("shop, billing");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create token" }).click();
  const api = apiClient(team.url, await page.getByRole("textbox", { name: "Token" }).inputValue());
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "pipeline" })).toContainText(
    "submitter in sources shop, billing",
  );
  await expectAccessible(page);
  expect((await api.get("/me")).grants).toEqual([{ role: "submitter", sources: ["shop", "billing"] }]);

  await page.getByRole("button", { name: "Revoke pipeline" }).click();
  await page.getByRole("button", { name: "Revoke", exact: true }).click();
  await expect(page.getByText("pipeline")).toHaveCount(0);
  expect((await api.request("GET", "/me")).status).toBe(401);
});

test("an admin sees when tokens lapse, makes one for no person, and removes someone", async ({
  page,
  context,
  team,
}) => {
  const leaver = await team.person("leaver", ["approvers"]);
  await leaver.session.call("POST", "/tokens", { name: "laptop", role: "viewer", expiresInSeconds: 90 * 86_400 });
  await context.addCookies([(await team.person("lead", ["admins"])).browserCookie]);
  await page.goto("/tokens");
  const row = (name) => page.getByRole("listitem").filter({ hasText: name });
  await expect(row("laptop")).toContainText(/lapses \d{4}-.* unless its maker signs in again/);

  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name", { exact: true }).fill("nightly");
  await page.getByLabel("Belongs to").selectOption("pipeline");
  await page.getByLabel("Expires after").selectOption("365");
  await page.getByRole("button", { name: "Create token" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(row("nightly")).toContainText("belongs to no person");
  await expect(row("nightly")).not.toContainText("lapses");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Remove leaver@example.com" }).click();
  await page.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(row("leaver@example.com")).toHaveCount(0);
  expect((await leaver.session.request("GET", "/me")).status).toBe(401);
});

test("after a restore, an admin enables a token and a link", async ({ page, context, team }) => {
  const dataDir = temporaryFolder();
  const start = () => startServe({ kubeconfig: team.kubeconfig, dataDir });
  let server = await start();
  try {
    const { revisionId } = await server.api.push("restored", [configMap("web", {})], { namespace: "default" });
    const { token } = await server.api.call("POST", "/tokens", { name: "nightly", role: "viewer" });
    const link = (await server.api.call("POST", "/shares", { revisionId })).url.split("/").at(-1);
    await server.stop();
    expect(await spawnDriftgate(["after-restore", "--data-dir", dataDir]).exited).toBe(0);
    server = await start();
    const statuses = async () => [
      (await apiClient(server.url, token).request("GET", "/me")).status,
      (await server.api.request("GET", `/shared/${link}`)).status,
    ];
    expect(await statuses()).toEqual([401, 404]);

    await context.setExtraHTTPHeaders({ authorization: `Bearer ${server.token}` });
    for (const path of ["/tokens", "/shares"]) {
      await page.goto(server.url + path);
      await expect(page.getByText("suspended by a restore")).toBeVisible();
      await expectAccessible(page);
      await page.getByRole("button", { name: /^Enable/ }).click();
      await expect(page.getByText("suspended by a restore")).toHaveCount(0);
    }
    expect(await statuses()).toEqual([200, 200]);
    const { items } = await server.api.get("/audit?type=token-enabled&type=share-enabled");
    expect(items).toMatchObject([{ type: "share-enabled", by: "admin" }, { type: "token-enabled" }]);
  } finally {
    await server.stop();
    removeFolder(dataDir);
  }
});
