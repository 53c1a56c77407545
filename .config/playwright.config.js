import { fileURLToPath } from "node:url";
import { defineConfig } from "playwright/test";
import { findChromium } from "../scripts/chromium.js";

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const SLOW = "*.full.spec.ts";

export default defineConfig({
  testDir: inRoot("e2e/browser"),
  projects: [
    { name: "browser", testMatch: "*.spec.ts", testIgnore: SLOW },
    { name: "full", testMatch: SLOW },
  ],
  outputDir: inRoot("test-results/browser"),
  // A worker runs a control plane, a server and a browser, which is enough for two cores.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: [["list"], ["json", { outputFile: inRoot("test-results/browser.json") }]],
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
        "--no-first-run",
        // Whatever the flags above miss cannot look up a host.
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ],
    },
  },
});
