import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "playwright/test";
import { runProgram } from "../../lib/sandbox/programs";
import { spawnDriftgate, startDemo, startServe } from "../support/driftgate";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { watchForFaults } from "./fixtures";
import { testInstalledLibrary } from "./installed-library";
import { diffIsDrawn } from "./reviewer";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const MANIFEST = "{apiVersion: v1, kind: ConfigMap, metadata: {name: greeting}, data: {text: hello}}";

/** Each gives what `npm install` is asked for. From git, that is the last commit. */
const ORIGINS = {
  "a tarball": async (dir) => {
    await runProgram("npm", ["pack", CHECKOUT, "--pack-destination", dir]);
    return join(dir, readdirSync(dir)[0]);
  },
  "a git URL": async () => `git+${pathToFileURL(CHECKOUT)}`,
};

for (const [origin, specifier] of Object.entries(ORIGINS)) {
  test.describe(`installed from ${origin}`, () => {
    const project = () => join(dir, "project");
    let dir;

    test.beforeAll(async () => {
      test.setTimeout(900_000);
      dir = temporaryFolder();
      const wanted = await specifier(dir);
      mkdirSync(project());
      await runProgram("npm", ["install", "--prefix", project(), "--prefer-offline", "--no-audit", wanted]);
    });
    test.afterAll(() => removeFolder(dir));

    test("demo shows a diff, and diff and serve work", async ({ context, page }) => {
      test.setTimeout(300_000);
      const running = [];
      try {
        const bin = join(project(), "node_modules/.bin/driftgate");
        const demo = await startDemo({ bin });
        running.push(demo);
        const faults = [];
        await watchForFaults(context, demo.url, faults);
        await page.goto(demo.signInUrl);
        await page.getByRole("link", { name: "Service telemetry/collector", exact: true }).click();
        await diffIsDrawn(page);
        expect(faults).toEqual([]);
        await page.close();

        const file = join(dir, "greeting.yaml");
        writeFileSync(file, MANIFEST);
        const diff = spawnDriftgate(["diff", "--kubeconfig", demo.kubeconfig, "-f", file], {}, bin);
        expect(await diff.exited).toBe(1);
        expect(diff.output()).toContain("greeting");

        const served = await startServe({ bin, kubeconfig: demo.kubeconfig, args: ["-f", file] });
        running.push(served);
        expect((await served.api.reconciliation({ name: "greeting" })).plan.verdict).toBe("create");
      } finally {
        for (const server of running.reverse()) await server.stop();
      }
    });

    if (origin === "a tarball") testInstalledLibrary(project);
  });
}
