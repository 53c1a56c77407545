import { expect, test } from "vitest";
import { isExcluded } from "./render";

const PATHS = ["a.json", "app/a.json", "app/deep/a.json", "tests", "app/tests", "tests.yaml", "testsuite/b.yaml"];

test.each([
  ["a.json", ["a.json", "app/a.json", "app/deep/a.json"]],
  ["**/*.json", ["a.json", "app/a.json", "app/deep/a.json"]],
  ["/a.json", ["a.json"]],
  ["./a.json", ["a.json"]],
  ["app/*.json", ["app/a.json"]],
  ["app/**/a.json", ["app/a.json", "app/deep/a.json"]],
  ["tests/", ["tests", "app/tests"]],
  ["tests/**", ["tests"]],
  ["test*.yaml", ["tests.yaml"]],
])("%s leaves out %j", (glob, expected) => {
  expect(PATHS.filter((path) => isExcluded([glob], path))).toEqual(expected);
});
