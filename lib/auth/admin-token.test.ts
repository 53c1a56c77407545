import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseToken } from "../config/credentials";
import { storedAdminToken } from "./admin-token";

function folder() {
  const dir = mkdtempSync(join(tmpdir(), "driftgate-token-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

test("makes a token once for each data folder, which only its owner can read", () => {
  const dir = folder();
  const token = storedAdminToken(dir);
  expect(Buffer.from(token, "base64url")).toHaveLength(32);
  expect(storedAdminToken(dir)).toBe(token);
  expect(storedAdminToken(folder())).not.toBe(token);
  expect(statSync(join(dir, "admin-token")).mode & 0o777).toBe(0o600);
});

test("never takes an emptied file for an empty token", () => {
  const dir = folder();
  writeFileSync(join(dir, "admin-token"), "\n");
  expect(() => storedAdminToken(dir)).toThrow(/admin-token must hold one token/);
});

test("drops the newline that a mounted Secret adds", () => {
  expect(parseToken("abc-123\n", "TOKEN")).toBe("abc-123");
});

test.each(["", "two words", "pässword", "two\nlines"])("refuses %j without quoting it", (text) => {
  expect(() => parseToken(text, "TOKEN")).toThrow(/^TOKEN must hold one token, of printable ASCII with no spaces\.$/);
});
