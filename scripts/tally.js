/**
 * @typedef {{ passed: number, failed: number, skipped: number }} Counts
 * @typedef {{ fullName: string, status: string, failureMessages: string[] }} VitestTest
 * @typedef {{ name: string, status: string, message: string, assertionResults: VitestTest[] }} VitestFile
 * @typedef {{ numPassedTests: number, numFailedTests: number, numTotalTests: number, testResults: VitestFile[] }} VitestReport
 * @typedef {{ title: string, file: string, ok: boolean, tests: { results: { error?: { stack?: string } }[] }[] }} Spec
 * @typedef {{ specs?: Spec[], suites?: Suite[] }} Suite
 * @typedef {Suite & { stats: { expected: number, unexpected: number, flaky: number, skipped: number } }} PlaywrightReport
 * @typedef {{ file: string, test: string, error: string }} Failure
 */

/**
 * @param {VitestReport | PlaywrightReport} report
 * @returns {Counts}
 */
export function countsOf(report) {
  if ("stats" in report) {
    const { expected, unexpected, flaky, skipped } = report.stats;
    return { passed: expected, failed: unexpected + flaky, skipped };
  }
  const { numPassedTests: passed, numFailedTests: failed, numTotalTests } = report;
  return { passed, failed, skipped: numTotalTests - passed - failed };
}

/**
 * @param {VitestReport | PlaywrightReport} report
 * @returns {Failure[]}
 */
export function failuresOf(report) {
  if ("stats" in report) return failuresIn(report);
  return report.testResults.flatMap(({ name: file, message, assertionResults }) => [
    ...(message ? [{ file, test: "outside its tests", error: message }] : []),
    ...assertionResults
      .filter(({ status }) => status === "failed")
      .map(({ fullName, failureMessages }) => ({ file, test: fullName, error: failureMessages[0] ?? "" })),
  ]);
}

/**
 * @param {Suite} suite
 * @returns {Failure[]}
 */
function failuresIn({ specs = [], suites = [] }) {
  const own = specs
    .filter(({ ok }) => !ok)
    .map(({ file, title, tests }) => ({ file, test: title, error: tests[0]?.results[0]?.error?.stack ?? "" }));
  return [...own, ...suites.flatMap(failuresIn)];
}

/**
 * Adds up the tests. A step that fails with no failed test to show, as a linter or a crashed runner does, counts as one.
 * @param {{ ok: boolean, counts?: Counts }[]} outcomes
 * @returns {Counts}
 */
export function tally(outcomes) {
  const total = { passed: 0, failed: 0, skipped: 0 };
  for (const { ok, counts } of outcomes) {
    total.passed += counts?.passed ?? 0;
    total.failed += Math.max(counts?.failed ?? 0, ok ? 0 : 1);
    total.skipped += counts?.skipped ?? 0;
  }
  return total;
}
