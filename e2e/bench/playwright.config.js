import tests from "../../.config/playwright.config.js";

/** Playwright's runner is only a way to share the tests' fixtures. `npm test` never runs this. */
const config = {
  ...tests,
  testDir: ".",
  projects: [{ testMatch: "*.bench.ts" }],
  outputDir: "../../test-results/bench",
  timeout: 0,
  reporter: "list",
  use: { ...tests.use, viewport: { width: 1280, height: 720 } },
};

export default config;
