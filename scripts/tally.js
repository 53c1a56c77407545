/**
 * @typedef {{ passed: number, failed: number, skipped: number }} Counts
 * @typedef {{ numPassedTests: number, numFailedTests: number, numTotalTests: number }} VitestReport
 * @typedef {{ stats: { expected: number, unexpected: number, flaky: number, skipped: number } }} PlaywrightReport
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
