import fc from "fast-check";
import { expect, test } from "vitest";
import { forAll, INHERITED, json, mapOf, soup, valueOr, word } from "../../e2e/support/fuzz";
import { parsePattern } from "../manifest/field-path";
import { equal } from "../manifest/json";
import { pathOfPointer, pointerOf } from "../manifest/patch";
import { rulesSchema } from "../model/records";
import { compareObjects } from "../plan";
import { fitsGlob, literalGlob } from "../text/glob";
import { globsOfRegex, pathOfJq } from "./pasted/rule-list";
import { fitsSelector } from "./rule";

const jq = soup([
  ".a",
  '."b"',
  "[]",
  "[0]",
  '["c"]',
  "?",
  " | ",
  " ",
  "select(",
  '.a == "b"',
  '."" == 1',
  " and ",
  ")",
]);
const pointer = soup(["/", "/a", "/0", "~0", "~1", "~", "*"]);
const regex = soup(["a", "b", ".", ".*", ".+", "|", "(", "(?:", ")", "(a|b)", "^", "$", "\\.", "\\\\", "\\*"]);
const selector = soup(["a", "b", "=", "==", "!=", "!", ",", " in ", " notin ", "(", ")", " "]);

test("a jq expression becomes a path, or its refusal names what is not supported", async () => {
  await forAll(jq, (text) => {
    const path = valueOr(/^The jq .* is not supported/s, () => pathOfJq(text));
    if (path !== undefined) parsePattern(path);
  });
  await forAll(fc.tuple(word, word, word), ([list, name, value]) => {
    const [a, b, c] = [list, name, value].map((text) => JSON.stringify(text));
    const steps = parsePattern(pathOfJq(`.[${a}][] | select(.${b} == ${c})`));
    expect(steps).toEqual([{ field: list }, { key: { [name]: value } }]);
  });
});

test("a JSON pointer becomes a path with the same keys, or is refused", () =>
  forAll(fc.oneof(pointer, fc.array(word, { minLength: 1 }).map(pointerOf)), (text) => {
    const path = valueOr(/^The JSON pointer/, () => pathOfPointer(text));
    if (path && text) expect(pointerOf(parsePattern(path).map(({ field, index }) => field ?? `${index}`))).toBe(text);
  }));

test("a regular expression becomes globs that fit just what it does, or is refused", () =>
  forAll(
    fc.tuple(
      regex,
      fc.array(fc.string({ unit: fc.constantFrom(..."ab.*\\"), maxLength: 4 }), { size: "max", maxLength: 20 }),
    ),
    ([text, names]) => {
      const globs = valueOr(/^The regular expression/, () => globsOfRegex(text));
      if (!globs) return;
      const fitting = names.filter((name) => globs.some((glob) => fitsGlob(glob, name)));
      // The long ones are what a real RegExp would stall on.
      if (text.length < 40) expect(fitting).toEqual(names.filter((name) => new RegExp(`^(?:${text})$`).test(name)));
    },
  ));

test("a literal glob fits its own text and no other, and no glob stalls", async () => {
  await forAll(fc.tuple(word, word), ([a, b]) => {
    expect([fitsGlob(literalGlob(a), a), fitsGlob(literalGlob(a), b)]).toEqual([true, a === b]);
  });
  await forAll(soup(["*", "?", "a", "*a"]), (glob) => expect(fitsGlob(`${glob}\\b`, "a".repeat(253))).toBe(false));
});

test("a selector is read or refused, and finds no label that an object merely inherits", async () => {
  await forAll(selector, (text) => valueOr(/is not a selector/, () => fitsSelector(text, { a: "b" })));
  for (const key of INHERITED)
    expect([fitsSelector(key, {}), fitsSelector(`${key}=a`, { [key]: "a" })]).toEqual([false, true]);
});

const name = fc.constantFrom("a", "b", ...INHERITED);
const some = (values) => fc.array(values, { minLength: 1, maxLength: 2 });
const path = some(fc.oneof(name, fc.constant("*"))).map((names) => ["spec", ...names].join("."));
const match = fc.record({ kind: word, labels: mapOf(name, name), labelSelector: name }, { requiredKeys: [] });
const rule = fc.oneof(
  ...[
    { compare: fc.constantFrom("ignore", "ride-along", "exact", "if-set", "quantity", "immutable") },
    { compare: fc.constant("default"), value: json },
    { compare: fc.constant("one-of"), by: name, members: mapOf(name, name) },
  ].map((own) => fc.record({ ...own, match, paths: some(path) })),
);
const pasted = fc.oneof(
  fc.record({ kind: word, jsonPointers: some(pointer), jqPathExpressions: some(jq) }, { requiredKeys: ["kind"] }),
  fc.record({
    paths: some(pointer),
    target: fc.record({ name: regex, labelSelector: selector }, { requiredKeys: [] }),
  }),
);
const KEYS = ["compare", "match", "paths", "value", "members", "kind", "target", "ignore", "spec", ...INHERITED];
const broken = fc
  .tuple(fc.oneof(rule, pasted), fc.constantFrom(...KEYS), json)
  .map(([entry, key, value]) => ({ ...entry, [key]: value }));

test("a rule is read with all its keys", () =>
  forAll(rule, (given) => expect(equal(rulesSchema.parse([given]), [given])).toBe(true)));

test("any list of rules is refused with reasons, or reads the same a second time and can be planned with", () => {
  const spec = mapOf(name, fc.oneof(name, mapOf(name, json)));
  const object = spec.map((spec) => ({ apiVersion: "a/v1", kind: "A", metadata: { name: "a" }, spec }));
  return forAll(fc.tuple(fc.oneof(some(fc.oneof(rule, pasted, broken)), json), object, object), ([given, ...sides]) => {
    const { data: rules, error } = rulesSchema.safeParse(given);
    if (error) return expect(error.issues.filter(({ message }) => message === "")).toEqual([]);
    expect(equal(rulesSchema.parse(rules), rules)).toBe(true);
    const [desired, observed] = sides.map((side) => [side]);
    const everywhere = rules.map((one) => ({ ...one, match: {} }));
    expect([...compareObjects({ desired, observed, rules: [...rules, ...everywhere] })]).toHaveLength(1);
  });
});
