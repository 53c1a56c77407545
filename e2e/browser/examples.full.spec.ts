import { expect } from "playwright/test";
import { startDemo } from "../support/driftgate";
import { browserTest } from "./fixtures";
import {
  approve,
  button,
  chosenField,
  diffIsDrawn,
  expectAccessible,
  fields,
  line,
  open,
  rows,
  status,
  washesBehind,
} from "./reviewer";

const test = browserTest.extend({
  driftgate: [
    async ({}, use) => {
      const demo = await startDemo();
      await use(demo);
      await demo.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
  live: ({ driftgate }, use) =>
    use((apiVersion, kind, namespace, name) =>
      driftgate.admin.get({ apiVersion, kind, metadata: { namespace, name } }),
    ),
});

async function pick(page, list, name) {
  await open(page, list);
  await page.getByRole("link", { name, exact: true }).click();
  await expect(page).toHaveTitle(new RegExp(name));
  await diffIsDrawn(page);
}

test("a new port triggers, and the allocated address is kept", async ({ page, live }) => {
  const service = () => live("v1", "Service", "telemetry", "collector");
  const { clusterIP } = (await service()).spec;
  await pick(page, "/", "Service telemetry/collector");

  await expect(fields(page)).toHaveText([/port=4318.* added/]);
  const [port, address] = [line(page, "desired", "name: otlp-http"), line(page, "observed", `clusterIP: ${clusterIP}`)];
  await expect(address).toContainText("allocated");
  expect(await washesBehind(address)).toEqual([]);
  expect(await washesBehind(port)).toHaveLength(1);
  // Left to itself, Monaco sets the new port opposite the first port's defaults.
  const lastDefault = await line(page, "observed", "targetPort: 4317").boundingBox();
  expect((await port.boundingBox()).y).toBe(lastDefault.y + lastDefault.height);

  await approve(page, "Approve 1 change");
  expect((await service()).spec).toMatchObject({ clusterIP, ports: [{ port: 4317 }, { port: 4318 }] });
  await expect(page.getByRole("list", { name: "Decisions" })).toContainText("approved just now");
  await page.getByRole("link", { name: /^Next: / }).click();
  await expect(status(page)).toHaveText("Pending");
});

test("a Service that leaves its defaults to the server is in sync, and says why", async ({ page, live }) => {
  await pick(page, "/objects?verdict=in-sync", "Service shop/storefront");

  await expect(page.getByText("Nothing triggers an update")).toBeVisible();
  await expect(button(page, /Approve/)).toHaveCount(0);
  const classes = {
    protocol: "defaulted",
    nodePort: "allocated",
    sessionAffinity: "defaulted",
    externalTrafficPolicy: "defaulted",
  };
  for (const [name, kind] of Object.entries(classes)) {
    await fields(page, "Does not trigger")
      .filter({ hasText: `.${name} ${kind}` })
      .click();
    await expect(chosenField(page)).toContainText(name);
    await expect(chosenField(page)).toContainText(await chosenField(page).getAttribute("title"));
    await expect(line(page, "observed", `${name}:`)).toContainText(kind);
  }
  await expectAccessible(page);
  const { managedFields } = (await live("v1", "Service", "shop", "storefront")).metadata;
  expect(managedFields.map(({ manager }) => manager)).not.toContain("driftgate");
});

test("a removed key, and a removed section, leave the cluster", async ({ page, live }) => {
  const broker = async (name) => (await live("streaming.example.com/v1", "Broker", "streaming", name)).spec;

  await pick(page, "/", "Broker streaming/orders");
  await expect(fields(page)).toHaveText([/log\.retention\.hours.* removed from 72 to absent/]);
  await approve(page, "Approve 1 change");
  expect((await broker("orders")).config).toEqual({ "num.partitions": 6 });

  await pick(page, "/", "Broker streaming/audit");
  await expect(fields(page)).toHaveText([/^spec\.metrics removed/]);
  await approve(page, "Approve 1 change");
  expect(await broker("audit")).not.toHaveProperty("metrics");
});

test("an immutable selector needs a recreate, confirmed by name", async ({ page, live }) => {
  const gateway = () => live("apps/v1", "Deployment", "telemetry", "gateway");
  const { uid } = (await gateway()).metadata;
  await page.setViewportSize({ width: 1280, height: 720 });
  await pick(page, "/", "Deployment telemetry/gateway");

  await expect(fields(page, "Forces a recreate")).toHaveText([/^spec\.selector.* immutable/]);
  for (const first of [
    page.getByText(/needs a recreate, because spec\.selector/),
    page.getByText(/Keep volatile labels out/),
  ]) {
    await expect(first).toBeInViewport({ ratio: 1 });
  }
  await expectAccessible(page);

  await button(page, "Approve recreate…").click();
  await expect(page.getByRole("dialog")).toContainText("pods are deleted");
  await page.getByLabel("Type gateway to confirm").fill("gatewa");
  await expect(button(page, "Recreate gateway")).toBeDisabled();
  await page.getByLabel("Type gateway to confirm").fill("gateway");
  await expectAccessible(page);
  await approve(page, "Recreate gateway");

  const { metadata, spec } = await gateway();
  expect(metadata.uid).not.toBe(uid);
  expect(spec.selector.matchLabels["app.kubernetes.io/version"]).toBe("1.5.0");
});

test("a label that is too long is invalid, and the inbox leads to it", async ({ page, live }) => {
  await open(page, "/");
  await expectAccessible(page);
  await page.getByRole("link", { name: "1 invalid object" }).click();
  await expect(rows(page)).toHaveText([/^Invalid.*exporter/]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Deployment telemetry/exporter" }).click();
  await diffIsDrawn(page);

  await expect(page.getByText(/^Error .*\b63\b/).first()).toBeVisible();
  await expect(button(page, /Approve/)).toHaveCount(0);
  expect(
    (await live("apps/v1", "Deployment", "telemetry", "exporter")).spec.template.spec.containers[0].image,
  ).not.toContain("@");
});

test("under an operator's rules, only the switch of storage triggers", async ({ page, live }) => {
  await pick(page, "/", "Ensemble streaming/quorum");

  await expect(fields(page)).toHaveText([/^spec\.ephemeral/, /^spec\.storageType/, /^spec\.persistence/]);
  await expect(fields(page, "Rides along").filter({ hasText: "spec.image.tag" })).toBeVisible();
  await expect(line(page, "observed", "tag: 3.9.3")).toContainText("ride-along");
  await expect(line(page, "desired", "memory: 1024Mi")).toContainText("equivalent");
  await approve(page, "Approve 3 changes");

  const { spec } = await live("streaming.example.com/v1", "Ensemble", "streaming", "quorum");
  expect(spec).toMatchObject({ storageType: "persistence", persistence: { size: "20Gi" } });
  expect(spec).not.toHaveProperty("ephemeral");
});

test("a Secret changes, and no response holds a value of it", async ({ page, live }) => {
  const bodies = [];
  // The event stream never ends, and carries only the names of topics.
  await page.route(
    ({ pathname }) => !pathname.startsWith("/_next/static/") && pathname !== "/api/v1/events",
    async (route) => {
      const response = await route.fetch();
      bodies.push(await response.text());
      await route.fulfill({ response });
    },
  );
  await pick(page, "/objects", "Secret shop/database");
  await page.getByRole("link", { name: "Open the review" }).click();
  await expect(status(page)).toHaveText("Pending");
  await open(page, page.url());
  await expect(fields(page)).toHaveText([/^data\.password changed from masked to masked, changed/]);
  await approve(page, "Approve 1 change");
  await page.unrouteAll({ behavior: "wait" });

  expect(atob((await live("v1", "Secret", "shop", "database")).data.password)).toBe("example-password-after");
  const everything = bodies.join("\n");
  expect(everything).toContain("masked, changed");
  for (const value of ["example-password-before", "example-password-after", "shop-service"]) {
    expect([value, btoa(value)].filter((form) => everything.includes(form))).toEqual([]);
  }
});

test("a hand edit shows as drift with its manager, and is reverted from a phone", async ({ page, live }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await pick(page, "/", "Deployment shop/checkout");

  await expect(fields(page)).toHaveText([
    /limits\.memory drifted observed "1Gi" desired "256Mi" kubectl-edit · time not known, first seen (just now|\d+ min ago)/,
  ]);
  await expect(page.getByText(/Reverts a hand edit/)).toBeVisible();
  await expect(line(page, "desired", "memory:")).toHaveText([/1Gi/, /256Mi/]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
  await approve(page, "Approve 1 change");

  const { spec } = await live("apps/v1", "Deployment", "shop", "checkout");
  expect(spec.template.spec.containers[0].resources.limits.memory).toBe("256Mi");
});

test("a naive operator fights the defaulter, and the one on the library has its real change held", async ({
  page,
  live,
}) => {
  const image = async () =>
    (await live("apps/v1", "Deployment", "caches", "session-cache")).spec.template.spec.containers[0].image;
  await open(page, "/fights");
  await expect(page.getByRole("article")).toHaveText([/Deployment caches\/page-cache.*naive-operator/], {
    timeout: 40_000,
  });

  await pick(page, "/", "Deployment caches/session-cache");
  await expect(page.getByRole("main")).toContainText("library-operator");
  await expect(fields(page)).toHaveText([/\.image changed.*cache:7\.2.*cache:7\.4/]);
  expect(await image()).toBe("registry.example/cache:7.2");
  await approve(page, "Approve 1 change");
  expect(await image()).toBe("registry.example/cache:7.4");
});
