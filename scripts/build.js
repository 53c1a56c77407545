import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildCli } from "./build-cli.js";
import { buildLibrary } from "./build-library.js";
import { hashSources, recordBuild } from "./freshness.js";
import { fail, ROOT, run } from "./run.js";

process.chdir(ROOT);
const sources = hashSources(ROOT);

rmSync("dist", { recursive: true, force: true });
/** @type {import("esbuild").BuildOptions} */
const forNode = {
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  logLevel: "warning",
};
await buildCli(forNode);
await buildLibrary(forNode);

const env = { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
if (!(await run(["node_modules/.bin/next", "build"], env))) process.exit(1);

// Next links there to the packages that it cannot bundle. `npm pack` drops links, so those pages would fail once installed.
if (existsSync(".next/node_modules")) {
  fail("A page or route imports a server-only package (see .next/node_modules). Reach it through the facade.");
}

// Chromium caches only the code that a script has compiled by its end, and a chunk runs none of its modules until later.
// This hint has it compile them all, in the background, so that later loads need not compile Monaco again.
const CHUNKS = ".next/static/chunks";
for (const name of readdirSync(CHUNKS).filter((each) => each.endsWith(".js"))) {
  const file = join(CHUNKS, name);
  writeFileSync(file, `//# allFunctionsCalledOnLoad\n${readFileSync(file, "utf8")}`);
}
recordBuild(ROOT, sources);
