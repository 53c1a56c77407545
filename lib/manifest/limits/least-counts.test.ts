import { expect, test } from "vitest";
import { parseManifests } from "../parse";
import { leastObjectsIn, leastValuesIn } from "./least-counts";

test.each([
  [
    "a List as kubectl prints it",
    "apiVersion: v1\nitems:\n- a:\n  - 1\n  - 2\n# note\n- b: 1\nkind: List\nmore:\n- 1\n",
    2,
  ],
  ["an indented List", "---\r\nkind: PodList\r\nitems:\r\n  - a:\r\n      - 1\r\n  - b: 1\r\n  - c: 1\r\n", 3],
  ["a bare list", "---\n- a: 1\n- b: 1\n", 2],
  ["lines of JSON", '{"a": 1}\n{\n "b": [\n{},\n{}]\n}\n{}', 3],
  ["an object with items of its own", "kind: Basket\nitems:\n- 1\n- 2\n", 0],
  ["an object that holds a List as text", "kind: ConfigMap\ndata:\n  a: |\n    kind: List\n    items:\n    - 1\n", 0],
])("counts %s", (_, section, count) => {
  expect(leastObjectsIn(section, 100)).toBe(count);
});

test.each([
  ["a line for each", "a: 1\nb:\n  - 2\n  - c: 3\n", 4],
  ["what brackets hold", "a: [1, 2, {b: 3}]\nc: {}\n", 5],
  ["JSON", '{"a":[1,2],"b":"x,y,z"}\n{"a":1}', 4],
  ["no comments or empty lines", "# a, b\n\r\na: 1\n\n", 1],
  ["nothing inside a block of text", "a: |\n  1,2,3\n\n  [4, 5]\nb: 1\n", 2],
  ...["a: &x |", "a: !!str >-", "a:\t|", "a:b: |", "- &x !!str |"].map((lead) => [
    `nothing after ${lead}`,
    `${lead}\n  [1, 2]\n`,
    1,
  ]),
  ["nothing inside a folded quote", "- a: '1,2,\n    [3, 4]'\n- b\n", 2],
  ["no commas in plain text", "a: 1,2,3,[4,5]\n", 1],
])("counts %s", (_, text, count) => {
  expect(leastValuesIn(text, Infinity)).toBe(count);
});

test("tables in ConfigMaps are text, however many lines and commas they have", () => {
  const table = "    1,2,3,4,5,6\n".repeat(100_000);
  const text = `---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a.csv: |\n${table}`.repeat(20);
  expect(parseManifests(text)).toHaveLength(20);
});
