import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { fail } from "./run.js";

/**
 * Builds `driftgate/plan`: a bundle that shares no chunk with the server's, and the declarations of its two public files.
 * @param {import("esbuild").BuildOptions} options
 */
export async function buildLibrary(options) {
  await build({ ...options, entryPoints: ["lib/library/plan.ts"], outdir: "dist/library" });
  // An import would scan all of its 9 MB for named exports.
  /** @type {typeof import("typescript")} */
  const ts = createRequire(import.meta.url)("typescript");
  for (const name of ["plan", "types"]) {
    const fileName = `lib/library/${name}.ts`;
    const source = readFileSync(fileName, "utf8");
    const { outputText, diagnostics = [] } = ts.transpileDeclaration(source, { fileName, reportDiagnostics: true });
    for (const { messageText } of diagnostics)
      fail(`${fileName}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`);
    writeFileSync(`dist/library/${name}.d.ts`, outputText);
  }
}
