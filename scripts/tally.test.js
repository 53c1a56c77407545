import { expect, test } from "vitest";
import { countsOf, failuresOf, tally } from "./tally.js";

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

test("failures are named with their errors, also those of a file's hooks and of nested suites", () => {
  const assertionResults = [
    { fullName: "holds", status: "passed", failureMessages: [] },
    { fullName: "breaks", status: "failed", failureMessages: ["expected 1"] },
  ];
  const testResults = [
    { name: "a.test.ts", message: "", assertionResults },
    { name: "b.test.ts", message: "Hook timed out", assertionResults: [] },
  ];
  expect(failuresOf({ testResults })).toEqual([
    { file: "a.test.ts", test: "breaks", error: "expected 1" },
    { file: "b.test.ts", test: "outside its tests", error: "Hook timed out" },
  ]);

  const spec = (title, error) => ({ title, file: "c.spec.ts", ok: !error, tests: [{ results: [{ error }] }] });
  const suites = [{ specs: [spec("holds")], suites: [{ specs: [spec("breaks", { stack: "not visible" })] }] }];
  expect(failuresOf({ stats: {}, suites })).toEqual([{ file: "c.spec.ts", test: "breaks", error: "not visible" }]);
});
