import { expect, test } from "vitest";
import { hunksOf } from "./hunks";

const marked = (pieces) => pieces.map(({ text, changed }) => (changed ? `[${text}]` : text)).join("");
const read = (before, after) =>
  hunksOf(before, after).map(({ line, times, removed, added }) => [line, times, marked(removed), marked(added)]);

test("a replacement that repeats is shown once, with its changed words marked", () => {
  const text = (version) => ["a", "b", "c"].map((name) => `panel ${name}\nversion ${version}\n`).join("");
  expect(read(text("v1"), text("v2"))).toEqual([[2, 3, "version [v1]\n", "version [v2]\n"]]);
});

test("lines that only go or only come are kept", () => {
  expect(read("a\nb\nc\n", "b\nc\nd\n")).toEqual([
    [1, 1, "a\n", ""],
    [3, 1, "", "d\n"],
  ]);
});

test("shared indentation is dropped, and a change of it is not", () => {
  expect(read("      a: 1\n", "    a: 1\n")).toEqual([[1, 1, "[  ]a: 1\n", "a: 1\n"]]);
});

test("one very long line is cut down to what surrounds its change", () => {
  const text = (word) => `${"lead ".repeat(2000)}${word}${" tail".repeat(2000)}`;
  const [[, , , added]] = read(text("old"), text("new"));
  expect(added).toContain("lead [new] tail");
  expect(added.length).toBeLessThan(300);
});

test("texts with too little in common are shown whole", () => {
  const text = (word) => Array.from({ length: 1500 }, (_, index) => `${word}${index}\n`).join("");
  expect(read(text("a"), text("b"))).toEqual([[1, 1, text("a"), text("b")]]);
});
