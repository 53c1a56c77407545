import { expect, test } from "vitest";
import { retryAfterMsOf } from "./reply";

test.each([
  ["32", 32_000],
  ["Thu, 01 Jan 1970 00:01:00 GMT", 50_000],
  ["Thu, 01 Jan 1970 00:00:00 GMT", 0],
  ["99999999999", 600_000],
  ["-1", undefined],
  ["1.5", undefined],
  ["Soon", undefined],
  [undefined, undefined],
])("Retry-After %s, ten seconds into 1970, is %s ms", (header, ms) => {
  expect(retryAfterMsOf(header, 10_000)).toBe(ms);
});
