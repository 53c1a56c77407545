import { expect, test } from "vitest";
import { bestMatch, filtered } from "./versions";

const VERSIONS = ["0.9.0", "1.10.0", "1.0.0", "v1.0.3", "1.2.0", "1.2.1+build", "2.0.0-rc.1", "1.11", "latest"];

test.each([
  ["", "1.11"],
  ["*", "1.11"],
  ["1.0.0", "1.0.0"],
  ["1.0.3", "v1.0.3"],
  ["1.0", "v1.0.3"],
  ["~1.2", "1.2.1+build"],
  ["~> 1.0.0", "v1.0.3"],
  ["^0.9", "0.9.0"],
  ["1.x", "1.11"],
  [">= 1.0.0, < 1.10", "1.2.1+build"],
  [">=1.0.0 <1.11.0, != 1.10.0", "1.2.1+build"],
  ["1.0.0 - 1.2.0", "1.2.0"],
  ["0.x || 1.0.x", "v1.0.3"],
  [">=1.0.0-0", "2.0.0-rc.1"],
  [">=1.0-0", "2.0.0-rc.1"],
  ["2.0.0-rc.1", "2.0.0-rc.1"],
])("the range %j takes %s, as Helm does", (range, best) => {
  expect(bestMatch(VERSIONS, range, "The chart")).toBe(best);
});

test("a range that nothing fits names the newest versions, and one that is none is refused", () => {
  expect(() => bestMatch(VERSIONS, "3.x", "The chart")).toThrow(
    "matches 3.x. The newest are 2.0.0-rc.1, 1.11, 1.10.0.",
  );
  expect(() => bestMatch(VERSIONS, "newest", "The chart")).toThrow("is not a version or a range");
});

test("a filter of tags that would never end is stopped", () => {
  expect(filtered(["1-rc", "2"], "-rc$")).toEqual(["1-rc"]);
  expect(() => filtered([`${"a".repeat(60)}!`], "^(a+)+$")).toThrow("too slow");
});
