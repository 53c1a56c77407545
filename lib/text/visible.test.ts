import { expect, test } from "vitest";
import { parsePath, printPath } from "../manifest/field-path";
import { withoutValues } from "../manifest/secret";
import { shown } from "../report/export-markdown";
import { escapeUnseen, visible } from "./visible";

test.each([
  ["a\r\nb", "a⟨CR⟩\nb"],
  ["x\u200by", "x⟨U+200B⟩y"],
  ["\ufeffa\u00a0b\u202e", "⟨U+FEFF⟩a⟨U+00A0⟩b⟨U+202E⟩"],
  ["\u{e0041}\u3164", "⟨U+E0041⟩⟨U+3164⟩"],
  ["a\u2800\u2065\ufe0f", "a⟨U+2800⟩⟨U+2065⟩⟨U+FE0F⟩"],
  ["cafe\u0301 5\u212a \u1100\u1161", "cafe⟨U+0301⟩ 5⟨U+212A⟩ ⟨U+1100⟩⟨U+1161⟩"],
  ["नमस्ते 가", "नमस्ते 가"],
  ["é 日本\t🙂\n", "é 日本\t🙂\n"],
])("%j is shown as %j", (text, shown) => expect(visible(text)).toBe(shown));

test.each(["a\u00a0b", "a\u200bb", "e\u0301", "a\u{e0041}", "a\u3164"])("%j shows in JSON and in a path", (text) => {
  const json = escapeUnseen(JSON.stringify(text));
  expect(json).toMatch(/^[ -~]*$/);
  expect(JSON.parse(json)).toBe(text);

  const path = [{ field: text }, { key: { name: text } }, { value: text }];
  expect(printPath(path)).toMatch(/^[ -~]*$/);
  expect(parsePath(printPath(path))).toEqual(path);
});

test("a Secret's value is still found in a path that spells it out", () => {
  const value = "hunter\u00a0two";
  expect(withoutValues([value])(printPath([{ value }]))).not.toContain("hunter");
});

test("a pull request's comment shows them too", () => {
  expect(shown({ value: "ad\u200bmin" })).toBe('`"ad⟨U+200B⟩min"`');
  expect(shown({ excerpt: "a\r\n\tb", complete: true })).toBe("`a⟨CR⟩\\n\\tb`");
});
