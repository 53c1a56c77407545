import { expect, test } from "vitest";
import { canonicalJson, parseJson, printJson } from "./json-text";

test("64-bit integers cross JSON exactly, and digits in strings stay text", () => {
  const text =
    '{"a":[9007199254740993,-9223372036854775808,1234567890123456],"b":"x\\":9007199254740993","c":0.12345678901234568}';
  expect(parseJson(text)).toEqual({
    a: [9007199254740993n, -9223372036854775808n, 1234567890123456],
    b: 'x":9007199254740993',
    c: 0.12345678901234568,
  });
  expect(printJson(parseJson(text))).toBe(text);
});

test("an integer past 64 bits is a double, as in Kubernetes", () => {
  expect(parseJson("[9223372036854775808]")).toEqual([2 ** 63]);
});

test("canonical text ignores key order and nothing else", () => {
  expect(canonicalJson({ b: [2, 1], a: 1n })).toBe('{"a":1,"b":[2,1]}');
  const odd = ["", "a b", '"', "\\", "\n", "\x7f", "é", "\ud800"];
  expect(canonicalJson(odd)).toBe(JSON.stringify(odd));
});
