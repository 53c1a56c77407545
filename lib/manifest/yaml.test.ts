import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, integerOf, printJson } from "./json-text";
import { parseManifests } from "./parse";
import { printYaml } from "./yaml";

const LOOKALIKES = [
  "y",
  "No",
  "on",
  "~",
  "",
  "0644",
  "1_0",
  "1e3",
  ".inf",
  "<<",
  "---",
  "...",
  "{{ a }}",
  "__proto__",
  "#",
  "\n",
  " ",
  ": ",
  "\uFEFF",
];
const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string(),
  fc.string({ unit: fc.constantFrom(...LOOKALIKES), maxLength: 4 }),
);
const scalar = fc.oneof(
  text,
  fc.constantFrom(null, true, false, 1e21, 1.5e-9),
  fc.double({ min: -1e15, max: 1e15, noNaN: true }),
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(integerOf),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(text, tie("value"), { maxKeys: 4 }),
  ),
}));
const objects = fc.array(
  value.map((spec) => ({ apiVersion: "v1", kind: "A", metadata: { name: "a" }, spec })),
  { maxLength: 3 },
);

test.each([
  ["a YAML stream", (all) => all.map(printYaml).join("---\n")],
  ["a YAML stream with CRLF", (all) => all.map(printYaml).join("---\n").replaceAll("\n", "\r\n")],
  ["a YAML list", (items) => printYaml({ kind: "List", items })],
  ["a JSON array", (all) => printJson(all)],
  ["JSON objects in a row", (all) => all.map((each) => printJson(each, 2)).join("\n")],
])("any objects come back unchanged from %s", (_, print) => {
  const survive = (all) => {
    expect(canonicalJson(parseManifests(print(all)).map(({ object }) => object))).toBe(canonicalJson(all));
  };
  fc.assert(fc.property(objects, survive), { seed: 1, numRuns: 200 });
});

test("prints blocks, long lines whole, exact integers and no anchors", () => {
  const shared = { on: "no" };
  const long = "word ".repeat(40).trim();
  expect(printYaml({ script: "a\nb\n", long, big: 2n ** 62n, first: shared, second: shared })).toBe(
    `script: |\n  a\n  b\nlong: ${long}\nbig: 4611686018427387904\nfirst:\n  'on': 'no'\nsecond:\n  'on': 'no'\n`,
  );
});
