import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "playwright/test";

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const status = (page: Page) => page.getByRole("main").getByRole("status");
export const alert = (page: Page, text: string) => page.getByRole("main").getByRole("alert").filter({ hasText: text });
export const rows = (page: Page) =>
  page.getByRole("list", { name: /^(Reconciliations|Objects|History|Sources)$/ }).getByRole("listitem");
export const currentRow = (page: Page) => rows(page).and(page.locator('[data-current="true"]'));

/** The links of one group in the field list. */
export const fields = (page: Page, group = "Triggers an update") =>
  page.getByRole("list", { name: group }).getByRole("link");
export const chosenField = (page: Page) =>
  page.getByRole("region", { name: "Fields" }).locator('[aria-current="true"]');

/** A line that Monaco has drawn. The inline diff has only the desired side's editor. */
export function line(page: Page, side: "observed" | "desired", text: string) {
  return page.locator(`.editor.${side === "observed" ? "original" : "modified"} .view-line`).filter({ hasText: text });
}

/** The opaque backgrounds that are painted behind a line. */
export function washesBehind(drawn: ReturnType<typeof line>) {
  return drawn.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return [...element.closest(".monaco-editor").querySelectorAll(".view-overlays > div > div")]
      .filter((overlay) => overlay.getBoundingClientRect().top === top)
      .map((overlay) => getComputedStyle(overlay).backgroundColor)
      .filter((colour) => colour !== "rgba(0, 0, 0, 0)");
  });
}

/** Opens a page of the dashboard, and waits until it follows the server. */
export async function open(page: Page, path: string) {
  await page.goto(path);
  await expect(page.getByRole("banner")).toContainText("Live");
}

export async function diffIsDrawn(page: Page) {
  await expect(page.getByRole("region", { name: "Diff" }).locator('[aria-busy="false"]')).toBeVisible();
}

export async function approve(page: Page, label: string) {
  await button(page, label).click();
  await expect(status(page)).toHaveText("Applied");
}

export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    // Monaco hears of the new theme, and repaints, in the frames that follow.
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect(found, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}

/** Nothing scrolls sideways. */
export async function expectFitsAPhone(page: Page) {
  const before = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.setViewportSize(before);
}
