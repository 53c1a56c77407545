import { expect } from "playwright/test";
import { test } from "./fixtures";
import { button, chosenField, expectAccessible, fields, line, open } from "./reviewer";

test.use({ viewport: { width: 1280, height: 720 } });

const tab = (page, name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name });
const range = (length, make) => Array.from({ length }, (_, n) => make(n));

test("After shows the server's prediction, Patch what is sent, and the address keeps both", async ({ page, app }) => {
  const service = (...ports) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "web", namespace: app.namespace },
    spec: { ports: ports.map((port) => ({ name: `p${port}`, port })) },
  });
  await app.change([service(80)], [service(80, 81)]);
  await open(page, await app.reviewOf("web"));
  await expect(line(page, "desired", "name: p81")).toBeVisible();
  await expect(line(page, "desired", "targetPort: 81")).toHaveCount(0);
  await expect(page.getByText(/checked by the API server \d+ s ago/)).toBeVisible();

  await fields(page).click();
  await tab(page, "After").click();
  await page.reload();
  await expect(page.getByRole("heading", { name: "After as the API server predicts" })).toBeVisible();
  await expect(line(page, "desired", "targetPort: 81")).toBeVisible();
  await expect(chosenField(page)).toContainText("port=81");

  await tab(page, "Patch").click();
  await expect(page).toHaveURL(/view=patch/);
  const patch = JSON.parse(await page.getByRole("group", { name: "JSON Patch" }).textContent());
  expect(patch).toMatchObject([{ op: "add", path: "/spec/ports/1", value: { port: 81 } }]);
  await expectAccessible(page);
  await page.goBack();
  await expect(tab(page, "After")).toHaveAttribute("aria-current", "true");
});

test("a thousand fields are drawn a few at a time, and a link reaches the last", async ({ page, app }) => {
  const data = (value) => Object.fromEntries(range(1000, (n) => [`key-${1000 + n}`, value]));
  await app.change([app.configMap("web", data("old"))], [app.configMap("web", data("new"))]);
  await open(page, `${await app.reviewOf("web")}?field=data.key-1999`);

  await expect(line(page, "desired", "key-1999: new")).toBeInViewport();
  await expect(chosenField(page)).toBeInViewport();
  await expect(fields(page)).toHaveCount(101);
  await page.keyboard.press("k");
  await expect(chosenField(page)).toContainText("key-1998");
  await button(page, "Show more fields (899 left)").click();
  await expect(fields(page)).toHaveCount(201);
});
