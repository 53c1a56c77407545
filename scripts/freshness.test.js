import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { removeFolder, temporaryFolder } from "../e2e/support/temporary-folder";
import { hashSources, isBuilt, isInstalled, recordBuild } from "./freshness.js";

let root;
beforeEach(() => void (root = temporaryFolder()));
afterEach(() => removeFolder(root));

function write(file, content) {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), JSON.stringify(content));
}

test("an install is needed until every required package is there at its locked version", () => {
  const zod = { "node_modules/zod": { version: "4.0.0" } };
  const forAnotherPlatform = { "node_modules/fsevents": { version: "2.0.0", optional: true } };
  write("package-lock.json", { packages: { "": { version: "0.1.0" }, ...zod, ...forAnotherPlatform } });
  expect(isInstalled(root)).toBe(false);

  const withInstalled = (packages) => (write("node_modules/.package-lock.json", { packages }), isInstalled(root));
  expect(withInstalled({})).toBe(false);
  expect(withInstalled({ "node_modules/zod": { version: "3.0.0" } })).toBe(false);
  expect(withInstalled(zod)).toBe(true);
});

test.each([
  ["a source is saved unchanged", true, () => write("lib/plan/plan.ts", "one")],
  ["a test is added", true, () => write("lib/plan/plan.test.ts", "test")],
  ["a source changes", false, () => write("lib/plan/plan.ts", "two")],
  ["a source is renamed", false, () => renameSync(join(root, "lib/plan/plan.ts"), join(root, "lib/plan/other.ts"))],
  ["a page is added", false, () => write("app/page.tsx", "page")],
  ["a dependency changes", false, () => write("package-lock.json", "newer")],
  ["Next's output is deleted", false, () => rmSync(join(root, ".next"), { recursive: true })],
])("after %s, the build is fresh: %s", (_, fresh, change) => {
  for (const file of ["lib/plan/plan.ts", "dist/main.js", ".next/BUILD_ID"]) write(file, "one");
  expect(isBuilt(root)).toBe(false);
  recordBuild(root, hashSources(root));
  change();
  expect(isBuilt(root)).toBe(fresh);
});
