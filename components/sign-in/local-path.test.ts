import { expect, test } from "vitest";
import { localPath } from "./local-path";

test("keeps a local path with its query", () => {
  expect(localPath("/reconciliations/a?field=spec.ports%5Bport%3D80%5D")).toBe(
    "/reconciliations/a?field=spec.ports%5Bport%3D80%5D",
  );
});

test.each([
  null,
  "",
  "objects",
  "https://other.invalid/",
  "//other.invalid",
  "/\\other.invalid",
  "/\t/other.invalid",
  "/.//other.invalid",
  "javascript:void(0)",
  "//",
])("sends %j to the inbox", (next) => {
  expect(localPath(next)).toBe("/");
});
