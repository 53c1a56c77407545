import { expect, test } from "vitest";
import { amountOf, sameAmount } from "./quantity";

test.each([
  ["1000m", 1],
  ["0.5Gi", "512Mi"],
  ["1Gi", "1073741824"],
  ["1e3", "1k"],
  ["1E", "1e18"],
  [".5", "500m"],
  ["+1.", "1"],
  ["0.1n", "1n"],
  [9007199254740993n, "9007199254740993"],
])("%s is the same amount as %s", (a, b) => expect(sameAmount(a, b)).toBe(true));

test.each([
  ["1G", "1Gi"],
  ["1m", "1M"],
  ["-1", "1"],
  ["9007199254740993", "9007199254740992"],
  ["fast", "fast"],
])("%s is not the same amount as %s", (a, b) => expect(sameAmount(a, b)).toBe(false));

test.each(["", ".", "Gi", "1K", "1ki", "1 Gi", "1e", "1e999", true, null])("%j is no quantity", (value) =>
  expect(amountOf(value)).toBeNull(),
);
