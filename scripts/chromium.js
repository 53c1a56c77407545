import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installFromDebian, isRootOnDebian } from "./debian.js";
import { fail, run } from "./run.js";

/** The headless shell is first because it draws no browser window, and so runs the tests faster. */
const BROWSERS = ["chromium-headless-shell", "chromium", "google-chrome"];

/**
 * The browser that DRIFTGATE_CHROMIUM names, or else one on PATH. Without either, Playwright uses its own.
 * @returns {string | undefined}
 */
export function findChromium() {
  return process.env.DRIFTGATE_CHROMIUM || BROWSERS.map(findOnPath).find(Boolean);
}

/** Makes sure that there is a browser: Debian's where we may install packages, else Playwright's own. */
export async function installChromium() {
  if (findChromium()) return;
  console.log("Installing Chromium for the browser tests, unless Playwright has it already");
  const installed = isRootOnDebian()
    ? await installFromDebian(["chromium-headless-shell", "fonts-liberation"])
    : await run(["node_modules/.bin/playwright", "install", "--only-shell", "chromium"]);
  if (!installed) fail("Chromium could not be installed. Put one on PATH, or name its file in DRIFTGATE_CHROMIUM.");
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
function findOnPath(name) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}
