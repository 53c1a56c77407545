import fc from "fast-check";
import { expect, test } from "vitest";
import { equal } from "./json";
import { canonicalJson, parseJson, printJson } from "./json-text";
import { ManifestError, parseManifests } from "./parse";
import { damaged, forAll, json, soup, valueOr } from "../../e2e/support/fuzz";

const LONG = "9007199254740993";
const TOKENS = [...'{}[]:,"\\-.e0 ', '\\"', '"a":', '"__proto__":', "null", LONG, `[${LONG},`, `,${LONG}:`, `0${LONG}`];
const rounded = (value) => JSON.stringify(value, (_, item) => (typeof item === "bigint" ? Number(item) : item));

test("a value crosses its text exactly, whatever its keys", () =>
  forAll(json, (value) => {
    for (const text of [printJson(value), printJson(value, 2), canonicalJson(value)])
      expect(equal(parseJson(text), value)).toBe(true);
  }));

test("it takes just the texts that JSON.parse takes, and differs only in exactness", () =>
  forAll(fc.oneof(soup(TOKENS), damaged(json.map((value) => printJson([BigInt(LONG), value])))), (text) => {
    const [ours, native] = [parseJson, JSON.parse].map((parse) => valueOr(/JSON/, () => rounded(parse(text))));
    expect(ours).toBe(native);
  }));

test.each([
  ["a long number as a key", `{"a":1,${LONG}:2}`],
  ["a long number with a leading zero", `[0${LONG}]`],
  ["a million quotes in a string that never ends", `[${LONG},"${'\\"'.repeat(1_000_000)}`],
])("%s is refused", (_, text) => expect(() => parseJson(text)).toThrow(SyntaxError));

test("a long number beside millions of escapes is read", () => {
  const text = "\n".repeat(10_000_000);
  const [number, read] = parseJson(`[${LONG},${JSON.stringify(text)}]`);
  expect([number, read === text]).toEqual([BigInt(LONG), true]);
});

test("a manifest is read back as it was, and a damaged one is read or refused as a manifest", async () => {
  const manifest = json.map((spec) => ({ apiVersion: "a/v1", kind: "A", metadata: { name: "a" }, spec }));
  await forAll(manifest, (object) => expect(equal(parseManifests(printJson(object))[0].object, object)).toBe(true));
  await forAll(damaged(manifest.map((object) => printJson(object))), (text) => {
    try {
      parseManifests(text);
    } catch (error) {
      expect(error).toBeInstanceOf(ManifestError);
    }
  });
});
