import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** Node takes a second to load the thousand files of these one by one, and Driftgate never calls most of them. */
const BUNDLED = ["@kubernetes/client-node", "kysely", "semver", "zod"];

/**
 * client-node's kubeconfig reader imports its whole generated API, and the package does not say that this can be left
 * out. Only the demo calls that API, through the package's index, which stays outside the bundle.
 * @type {import("esbuild").Plugin}
 */
const withoutGeneratedApi = {
  name: "without-generated-api",
  setup(bundler) {
    bundler.onResolve({ filter: /^@kubernetes\/client-node$/ }, () => ({ external: true }));
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) =>
      /client-node[\\/]dist/.test(resolveDir) ? { path: join(resolveDir, path), sideEffects: false } : null,
    );
  },
};

/**
 * Builds the command line and the server. Each command is a chunk of its own.
 * @param {import("esbuild").BuildOptions} options
 */
export async function buildCli(options) {
  /** @type {unknown} */
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const { dependencies } = /** @type {{ dependencies: object }} */ (manifest);
  await build({
    ...options,
    entryPoints: ["lib/cli/main.ts"],
    outdir: "dist",
    splitting: true,
    packages: "bundle",
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    plugins: [withoutGeneratedApi],
    // For the CommonJS packages that client-node depends on.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });
}
