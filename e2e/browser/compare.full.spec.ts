import { expect } from "playwright/test";
import { widget, widgetCrd } from "../support/engine";
import { test } from "./fixtures";
import { alert, button, diffIsDrawn, expectAccessible, fields, open, status } from "./reviewer";

test.use({ viewport: { width: 1280, height: 720 }, permissions: ["clipboard-read", "clipboard-write"] });

const editor = (page, name) => page.getByRole("textbox", { name: `${name} YAML` });
const pane = (page, name) => page.getByRole("group", { name, exact: true });

async function paste(page, name, text) {
  await editor(page, name).focus();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

async function drop(page, name, ...texts) {
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    for (const text of texts) transfer.items.add(new File([text], "object.yaml"));
    return transfer;
  }, texts);
  await editor(page, name).dispatchEvent("drop", { dataTransfer });
}

const manifest = (kind, name, body) => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: ${name}\n${body}\n`;

test("an error is marked on its line, and goes once it is mended", async ({ page, tolerated }) => {
  tolerated.push(/status of 400/);
  await open(page, "/compare");
  await paste(page, "Observed", manifest("ConfigMap", "web", "data: { a: one }"));
  await paste(page, "Desired", manifest("ConfigMap", "web", "data:\n  a: two\n   b: three"));

  await expect(pane(page, "Desired").getByRole("alert")).toContainText("Line 7");
  await expect(pane(page, "Desired").locator(".squiggly-error")).toHaveCount(1);
  await expectAccessible(page);
  await button(page, "Line 7").click();
  await page.keyboard.press("Delete");
  await expect(fields(page)).toHaveText([/^data\.a/, /^data\.b/]);
  await expect(alert(page, "Line")).toHaveCount(0);

  await editor(page, "Observed").focus();
  await page.keyboard.press("Tab");
  await expect(pane(page, "Desired").getByRole("button")).toBeFocused();

  await button(page, "Add rules").click();
  await paste(page, "Rules", "- paths: [data.a]\n  compare: sometimes");
  await expect(pane(page, "Rules").getByRole("alert")).toContainText("Line 2 compare:");
  await expect(page.getByRole("region", { name: "Comparison" })).toHaveCount(0);
});

test("dropped files give a choice of objects, a Secret is masked, and nothing is kept", async ({ page, driftgate }) => {
  const files = (password) => [
    manifest("ConfigMap", "same", "data: { a: one }"),
    manifest("Secret", "database", `data: { password: ${btoa(password)} }`),
  ];
  await open(page, "/compare");
  await drop(page, "Observed", ...files("example-before"));
  await drop(page, "Desired", ...files("example-after"));

  await expect(fields(page)).toHaveText([/from masked to masked, changed/]);
  await diffIsDrawn(page);
  await expect(page.getByRole("region", { name: "Comparison" })).not.toContainText(btoa("example-after"));
  await expect(page.getByText("1 of 2 objects in sync")).toBeVisible();
  await page.getByLabel("Object", { exact: true }).selectOption("ConfigMap same · In sync");
  await expect(status(page)).toHaveText("In sync");

  await drop(page, "Desired", "#".repeat(8 * 1024 * 1024 + 1));
  await expect(pane(page, "Desired").getByRole("alert")).toContainText("larger than the limit of 8 MiB");
  await expect(pane(page, "Desired")).toContainText("name: same");

  await expect(page).toHaveURL("/compare");
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
  expect(driftgate.output()).not.toContain(btoa("example-after"));
  await page.reload();
  await expect(button(page, "Try an example")).toBeVisible();
});

test("a CRD explains a custom resource's default", async ({ page }) => {
  const properties = { size: { type: "integer", default: 3 }, mode: { type: "string" } };
  await open(page, "/compare");
  await paste(page, "Observed", JSON.stringify(widget("example.com", "one", { mode: "a", size: 3 })));
  await paste(page, "Desired", JSON.stringify(widget("example.com", "one", { mode: "a" })));
  await expect(fields(page)).toHaveText([/^spec\.size removed/]);

  await button(page, "Add a CRD").click();
  const buffer = Buffer.from(JSON.stringify(widgetCrd("example.com", "Namespaced", { type: "object", properties })));
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    pane(page, "CRD").getByRole("button").click(),
  ]);
  await chooser.setFiles({ name: "crd.json", mimeType: "application/json", buffer });
  await expect(fields(page, "Does not trigger")).toHaveText([/^spec\.size defaulted/]);
});

test("naming one's own operator explains why it loops", async ({ page }) => {
  await open(page, "/compare");
  await button(page, "Try an example").click();
  const loop = page.getByRole("region", { name: "Why it may loop" });
  await page.getByLabel("Your operator").selectOption("cart-operator");

  await expect(loop).toContainText(/Two writers\s*kube-controller-manager wrote another value.*spec\.replicas/);
  await expect(loop.getByRole("term")).toContainText(["Two writers", "Defaults", "Spelling"]);
  await expectAccessible(page);
  await page.getByLabel("Your operator").selectOption("None of these managers");
  await expect(loop).toHaveCount(0);
});
