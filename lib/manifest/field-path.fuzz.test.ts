import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, forAll, mapOf, soup, valueOr, word } from "../../e2e/support/fuzz";
import { parsePath, parsePattern, printPath } from "./field-path";
import { keysOfPointer, pointerOf } from "./patch";

const step = fc.oneof(
  word.map((field) => ({ field })),
  fc.nat().map((index) => ({ index })),
  word.map((value) => ({ value })),
  mapOf(word, word, 1).map((key) => ({ key })),
);
const wildcard = fc.constantFrom({ any: "field" }, { any: "item" });
const pattern = fc.array(fc.oneof(step, wildcard), { minLength: 1, maxLength: 5 });
const TOKENS = ["a", ".b", "[", "]", '["', '"]', '"', "\\", "=", ",", "*", "[0]", "[a=b]", "[a=", "99999999999"];

test("a printed path or pattern is read back as it was", async () => {
  await forAll(pattern, (steps) => expect(parsePattern(printPath(steps))).toEqual(steps));
  await forAll(fc.array(step, { minLength: 1 }), (steps) => expect(parsePath(printPath(steps))).toEqual(steps));
});

test("any text is a pattern that survives printing, or is refused with the place of its fault", () =>
  forAll(fc.oneof(soup(TOKENS), damaged(pattern.map(printPath))), (text) => {
    const steps = valueOr(/is not a field path from character \d+/, () => parsePattern(text));
    if (steps) expect(parsePattern(printPath(steps))).toEqual(steps);
  }));

test.each(['a["\\x"]', 'a["\n"]', "a[99999999999999999999999]", "a[name=x,name=y]"])("%j is refused", (text) =>
  expect(() => parsePattern(text)).toThrow("is not a field path from character 2"),
);

test("a JSON Pointer gives its keys back", () =>
  forAll(fc.array(word), (keys) => expect(keysOfPointer(pointerOf(keys))).toEqual(keys)));
