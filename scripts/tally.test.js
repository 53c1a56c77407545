import { expect, test } from "vitest";
import { countsOf, tally } from "./tally.js";

test("tests of both runners add up", () => {
  const vitest = countsOf({ numPassedTests: 5, numFailedTests: 2, numTotalTests: 8 });
  const playwright = countsOf({ stats: { expected: 3, unexpected: 0, flaky: 0, skipped: 1 } });
  const outcomes = [{ ok: true }, { ok: false, counts: vitest }, { ok: true, counts: playwright }];
  expect(tally(outcomes)).toEqual({ passed: 8, failed: 2, skipped: 2 });
});

test("a failed linter, and a runner that fails before any test does, each count as a failure", () => {
  const crashed = countsOf({ numPassedTests: 4, numFailedTests: 0, numTotalTests: 4 });
  expect(tally([{ ok: false }, { ok: false, counts: crashed }])).toEqual({ passed: 4, failed: 2, skipped: 0 });
});
