import type { Page } from "playwright/test";

type Goal = "form" | "list" | "diff" | "revision";

/** Runs in the page, and gives the milliseconds from the start of navigation to the first frame that is ready. */
async function whenReady(goal: Goal) {
  const isReady = {
    // React marks each element that it has hydrated.
    form: () => Object.keys(document.querySelector("input") ?? {}).some((key) => key.startsWith("__reactProps")),
    list() {
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "j" }));
      return document.activeElement?.matches("[data-current=true] a");
    },
    diff: () => document.querySelector('[aria-label="Diff"] [aria-busy="false"] .view-line'),
    revision: () =>
      [...document.querySelectorAll("main button")].some((button) =>
        Object.keys(button).some((key) => key.startsWith("__reactProps")),
      ),
  }[goal];
  do await new Promise(requestAnimationFrame);
  while (!isReady() && performance.now() < 60_000);
  if (!isReady()) throw new Error(`The ${goal} was not ready within a minute`);
  return performance.now();
}

/** A full page load, as from a pasted address. */
export async function load(page: Page, path: string, goal: Goal) {
  await page.goto("about:blank");
  await page.goto(path, { waitUntil: "commit" });
  return page.evaluate(whenReady, goal);
}

/** From a click on a row of a freshly loaded inbox, once the reader has looked at it for a second. */
export async function clickFromInbox(page: Page, row: number) {
  await load(page, "/?kind=Deployment", "list");
  await page.waitForTimeout(1000);
  const link = page.locator('main a[href^="/reconciliations/"]').nth(row);
  const clickedAt = page.evaluate(
    () => new Promise<number>((resolve) => addEventListener("click", (event) => resolve(event.timeStamp), true)),
  );
  await link.click();
  return (await page.evaluate(whenReady, "diff")) - (await clickedAt);
}

/** Chromium keeps a script's compiled code from its second load on, so this many runs are not counted. */
export const WARM_UPS = 2;

export async function measure(runs: number, time: (run: number) => Promise<number>) {
  const times = [];
  for (let run = 0; run < WARM_UPS + runs; run++) times.push(Math.round(await time(run)));
  const counted = times.slice(WARM_UPS).sort((a, b) => a - b);
  return { "first ms": times[0], "median ms": counted[Math.floor(runs / 2)], "worst ms": counted.at(-1) };
}
