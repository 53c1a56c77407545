import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isBuilt, isInstalled } from "./freshness.js";
import { fail, ROOT, run } from "./run.js";

/** Installs and builds, skipping each step whose inputs have not changed. It ends the process if one fails. */
export async function setUp() {
  checkMachine();
  if (!isInstalled(ROOT)) {
    console.log("Installing dependencies, once. This can take a few minutes.");
    if (!(await run(["npm", "ci", "--include=dev", "--ignore-scripts"])))
      fail("The install failed. npm's reason is above.");
  }
  await buildIfChanged();
}

export async function buildIfChanged() {
  if (isBuilt(ROOT)) return;
  console.log("Building Driftgate. This takes a minute or two, and is skipped while the sources stay the same.");
  if (!(await run([process.execPath, "scripts/build.js"]))) fail("The build failed. The reason is above.");
}

function checkMachine() {
  if (process.platform === "win32") fail("The local control plane needs Linux or macOS. On Windows, use WSL.");
  const oldest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(oldest, "en", { numeric: true }) < 0) {
    fail(`Driftgate needs Node ${oldest} or later, and this is ${process.versions.node}.`);
  }
}
