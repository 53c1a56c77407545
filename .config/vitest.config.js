import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("..", import.meta.url));

export default defineConfig({
  root,
  resolve: { alias: { "@": root } },
  test: {
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["{app,components,lib,scripts}/**/*.test.{js,ts}"], testTimeout: 60_000 },
      },
      {
        extends: true,
        test: {
          name: "cluster",
          include: ["e2e/cluster/**/*.test.ts"],
          globalSetup: "e2e/support/global-setup.ts",
          testTimeout: 60_000,
          hookTimeout: 180_000,
        },
      },
    ],
  },
});
