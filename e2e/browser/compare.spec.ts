import { expect } from "playwright/test";
import { test } from "./fixtures";
import { button, expectAccessible, fields, line, open, status } from "./reviewer";

test.use({ viewport: { width: 1280, height: 720 }, permissions: ["clipboard-read", "clipboard-write"] });

const editor = (page, name) => page.getByRole("textbox", { name: `${name} YAML` });

async function paste(page, name, text) {
  await editor(page, name).focus();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

test("the example has one real difference, and a rule settles it", async ({ page }) => {
  await open(page, "/compare");
  await expect(editor(page, "Desired")).toBeAttached();
  await expectAccessible(page);
  await button(page, "Try an example").click();

  await expect(fields(page)).toHaveText([/^spec\.replicas drifted observed 5 desired 2 kube-controller-manager/]);
  await expect(fields(page, "Does not trigger").filter({ hasText: "cpu" })).toContainText("equivalent");
  await page.getByRole("link", { name: "After" }).click();
  await expect(page.getByRole("heading", { name: /^After no prediction/ })).toBeVisible();
  await expect(line(page, "desired", "replicas: 2")).toBeVisible();
  await expectAccessible(page);

  await button(page, "Add rules").click();
  await paste(page, "Rules", "- { paths: [spec.replicas], compare: ignore }");
  await expect(status(page)).toHaveText("In sync");
});
