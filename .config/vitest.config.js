import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("..", import.meta.url));

const SLOW = "e2e/cluster/*.full.test.ts";

const onCluster = {
  globalSetup: ["e2e/support/database-setup.ts", "e2e/support/global-setup.ts"],
  // These mostly wait for the API server, so more files than cores can run at once.
  maxWorkers: 3,
  sequence: { groupOrder: 1 },
  testTimeout: 120_000,
  hookTimeout: 180_000,
};

export default defineConfig({
  root,
  resolve: { alias: { "@": root } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          globalSetup: "e2e/support/database-setup.ts",
          include: ["{app,components,e2e/fixtures,lib,scripts}/**/*.test.{js,ts}"],
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: { name: "score", include: ["e2e/bench/cases.ts"], testTimeout: 1_800_000, disableConsoleIntercept: true },
      },
      {
        extends: true,
        test: {
          name: "bench",
          include: ["e2e/bench/run.ts"],
          testTimeout: 0,
          hookTimeout: 0,
          disableConsoleIntercept: true,
        },
      },
      { extends: true, test: { ...onCluster, name: "cluster", include: ["e2e/cluster/*.test.ts"], exclude: [SLOW] } },
      { extends: true, test: { ...onCluster, name: "fixture", include: ["e2e/fixtures/make.ts"] } },
      { extends: true, test: { ...onCluster, name: "full", include: [SLOW] } },
    ],
  },
});
