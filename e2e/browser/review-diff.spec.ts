import { expect } from "playwright/test";
import { widget, widgetCrd } from "../support/engine";
import { test } from "./fixtures";
import { diffIsDrawn, expectAccessible, fields, line, open, washesBehind } from "./reviewer";

test.use({ viewport: { width: 1280, height: 720 } });

const tab = (page, name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name });
const range = (length, make) => Array.from({ length }, (_, n) => make(n));

test("a one-line dashboard and a config file are compared inside, and the rest folds", async ({ page, app }) => {
  const data = (value) => ({
    dashboard: JSON.stringify({ panels: range(200, (id) => ({ id, expr: id === 150 ? `rate(${value})` : "up" })) }),
    file: range(200, (n) => `\toption${n} = ${n === 120 ? value : "on"}`).join("\n"),
  });
  await app.change([app.configMap("web", data("before"))], [app.configMap("web", data("after"))]);
  await open(page, await app.reviewOf("web"));

  await expect(fields(page)).toHaveText([
    /^data\.dashboard changed − +"expr": "rate\(before\)" \+ +"expr": "rate\(after\)"/,
    /^data\.file changed line 121 − ⇥option120 = before \+ ⇥option120 = after/,
  ]);
  for (const text of ["rate(", "option120"]) {
    const [from, to] = [line(page, "observed", text), line(page, "desired", text)];
    await expect(to).toBeInViewport();
    // Monaco replaces a line's element whenever it draws it again.
    await expect(async () => {
      expect((await from.boundingBox()).y).toBe((await to.boundingBox()).y);
      expect([await washesBehind(to), await washesBehind(line(page, "desired", "option119"))]).toEqual([
        [expect.any(String)],
        [],
      ]);
    }).toPass();
  }
  await expect(page.getByText(/^\d{3} hidden lines$/).last()).toBeVisible();
  await expectAccessible(page);
});

test("a 480 kB CRD with one changed description opens on that line", async ({ page, app }) => {
  const crd = (word) => {
    const describe = (n) => `${"This says at length what the field is for. ".repeat(7)}${n === 900 ? word : "Same"}.`;
    const properties = Object.fromEntries(range(1400, (n) => [`f${n}`, { type: "string", description: describe(n) }]));
    return widgetCrd(`${app.namespace}.example.com`, "Namespaced", { type: "object", properties });
  };
  expect(JSON.stringify(crd("")).length).toBeGreaterThan(480_000);
  await app.change([crd("Before")], [crd("Afterwards")]);
  await open(page, await app.reviewOf(crd("").metadata.name, {}));

  await expect(line(page, "desired", "Afterwards")).toBeInViewport();
  await expect(line(page, "observed", "Before")).toBeInViewport();
  await expect(fields(page)).toHaveText([/f900\.description.*Before.*Afterwards/]);
  expect((await fields(page).textContent()).length).toBeLessThan(400);
});

test("absent, null, empty and masked are told apart in words, not by colour", async ({ page, app, cluster }) => {
  const group = `${app.namespace}.example.com`;
  await cluster.installCrd(widgetCrd(group));
  const objects = (spec, password) =>
    [widget(group, "web", spec), { apiVersion: "v1", kind: "Secret", stringData: { password } }].map((object) => ({
      ...object,
      metadata: { name: object.kind.toLowerCase(), namespace: app.namespace },
    }));
  await app.change(
    objects({ a: null, b: "", c: [], d: 1 }, "one"),
    objects({ a: "null", b: "x", c: "x", e: 1 }, "two"),
  );

  await open(page, await app.reviewOf("widget"));
  for (const words of [
    'from null to "null"',
    'from "" empty string',
    "from [] empty list",
    "to absent",
    "from absent",
  ]) {
    await expect(fields(page).filter({ hasText: words })).toHaveCount(1);
  }
  await open(page, await app.reviewOf("secret"));
  await expect(fields(page)).toContainText("from masked to masked, changed");
});

test("an unverified plan says why, and After says that it is no prediction", async ({ page, app, cluster }) => {
  const later = `${app.namespace}-later`;
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: later } };
  await app.push([namespace, { ...app.configMap("early", {}), metadata: { name: "early", namespace: later } }]);
  await open(page, `${await app.reviewOf("early", {})}?view=after`);

  await expect(page.getByText(/^Unverified The API server/)).toContainText(later);
  await expect(page.getByRole("heading", { name: /^After no prediction/ })).toBeVisible();
  await diffIsDrawn(page);
  await tab(page, "Patch").click();
  await expect(page.getByText("There is no patch: the whole object is sent.")).toBeVisible();

  await cluster.admin.create(namespace);
  await expect(page.getByText(/checked by the API server \d+ s ago/)).toBeVisible();
  await expect(page.getByText(/unverified|not checked/i)).toHaveCount(0);
});

test("without colour, signs and labels tell a trigger from a default, and a phone scrolls to a chosen field", async ({
  page,
  app,
}) => {
  const service = (targetPort) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "web", namespace: app.namespace },
    spec: { ports: [{ port: 80, targetPort }] },
  });
  await app.change([service(8080)], [service(9090)]);
  await open(page, await app.reviewOf("web"));
  await expect(line(page, "desired", "9090")).toContainText("changed");
  await expect(line(page, "observed", "protocol: TCP")).toContainText("defaulted");
  const signsOf = (side) =>
    page
      .locator(`.editor.${side} .margin-view-overlays .cldr`)
      .evaluateAll((marks) =>
        marks.map((mark) => getComputedStyle(mark, "::before").content).filter((sign) => sign !== "none"),
      );
  await expect.poll(() => signsOf("original")).toEqual(['"−"']);
  await expect.poll(() => signsOf("modified")).toEqual(['"+"']);
  await expect(page.getByRole("main").getByText("Update", { exact: true })).toBeVisible();

  await page.setViewportSize({ width: 360, height: 560 });
  await expect(page.getByRole("heading", { name: "− Observed" })).toBeAttached();
  await expect(line(page, "desired", "9090")).not.toBeInViewport();
  await fields(page).click();
  await expect(line(page, "desired", "9090")).toBeInViewport();
});
