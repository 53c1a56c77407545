import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { installChromium } from "./chromium.js";
import { installFromDebian, isRootOnDebian } from "./debian.js";
import { ROOT, run } from "./run.js";
import { setUp } from "./set-up.js";
import { countsOf, failuresOf, tally } from "./tally.js";

const ERROR_LINES = 8;

// `--slow` runs only what a plain run leaves out, and `--full` runs both.
const { full, slow } = parseArgs({ options: { full: { type: "boolean" }, slow: { type: "boolean" } } }).values;
if (full) process.env.FUZZ_RUNS ??= "10000";

/** @param {string} name */
const vitest = (name) => ({
  name: `${name} tests`,
  command: `vitest run -c .config/vitest.config.js --project ${name} --reporter default --reporter json --outputFile test-results/${name}.json`,
  report: `test-results/${name}.json`,
});

/** @param {string} project */
const browser = (project) => ({
  name: `${project === "full" ? "slow " : ""}browser tests`,
  command: `playwright test -c .config/playwright.config.js --project ${project}`,
  report: "test-results/browser.json",
});

/** @typedef {{ name: string, command: string, report?: string }} Step */

/** @type {Step[]} */
const LINT = [{ name: "ESLint", command: "eslint --max-warnings 0 ." }];

/** @type {Step[]} */
const QUICK = [
  { name: "Prettier", command: "prettier --check ." },
  { name: "tsc", command: "tsc" },
  { name: "dependency-cruiser", command: "depcruise -c .config/dependency-cruiser.js app components lib" },
  vitest("unit"),
];

const REAL = [[vitest("cluster")], [browser("browser")]];
const SLOW = [[vitest("full")], [browser("full")]];

/**
 * Every step runs even after one fails, so that one run shows all that is wrong.
 * @param {Step[]} steps
 */
async function inTurn(steps) {
  const outcomes = [];
  for (const { name, command, report } of steps) {
    console.log(`\n== ${name}`);
    const reportFile = report && join(ROOT, report);
    if (reportFile) rmSync(reportFile, { force: true });
    const began = Date.now();
    const ok = await run(`node_modules/.bin/${command}`.split(" "));
    const seconds = Math.round((Date.now() - began) / 1000);
    const results = reportFile && existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, "utf8")) : undefined;
    outcomes.push({
      name,
      ok,
      seconds,
      counts: results && countsOf(results),
      failures: results ? failuresOf(results) : [],
    });
  }
  return outcomes;
}

await setUp();
await installChromium();
if ((slow || full) && isRootOnDebian() && !existsSync("/usr/sbin/pgbouncer")) await installFromDebian(["pgbouncer"]);

/** @param {Step[][]} lanes */
const sideBySide = async (lanes) => (await Promise.all(lanes.map(inTurn))).flat();

// ESLint uses one core, and the tests on a real cluster often wait, so two lanes keep the machine busy.
const outcomes = [
  ...(slow ? [] : [...(await sideBySide([LINT, QUICK])), ...(await sideBySide(REAL))]),
  ...(slow || full ? await sideBySide(SLOW) : []),
];

// The other lane's output may have buried a failure, and a CI service may keep only the end of the log.
for (const { file, test, error } of outcomes.flatMap(({ failures }) => failures))
  console.log(`\nFAILED  ${basename(file)}: ${test}\n${error.split("\n", ERROR_LINES).join("\n")}`);
console.log();
for (const { name, ok, seconds } of outcomes) console.log(`${ok ? "ok    " : "FAILED"}  ${name} (${seconds} s)`);
const { passed, failed, skipped } = tally(outcomes);
console.log(`${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`);
process.exitCode = failed ? 1 : 0;
