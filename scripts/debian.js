import { existsSync, readFileSync } from "node:fs";
import { run } from "./run.js";

/** Not on its derivatives: Ubuntu's Chromium only points to a snap, which cannot run in a container. */
export function isRootOnDebian() {
  const release = "/etc/os-release";
  return process.getuid?.() === 0 && existsSync(release) && /^ID=debian$/m.test(readFileSync(release, "utf8"));
}

/** @param {string[]} packages */
export async function installFromDebian(packages) {
  const install = ["apt-get", "install", "-qq", "--no-install-recommends", ...packages];
  return (await run(["apt-get", "update", "-qq"])) && run(install, { DEBIAN_FRONTEND: "noninteractive" });
}
