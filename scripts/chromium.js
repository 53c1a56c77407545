import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The browser that DRIFTGATE_CHROMIUM names, or else one on PATH. Without either, Playwright uses its own.
 * @returns {string | undefined}
 */
export function findChromium() {
  return process.env.DRIFTGATE_CHROMIUM || findOnPath("chromium") || findOnPath("google-chrome");
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findOnPath(name) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}
