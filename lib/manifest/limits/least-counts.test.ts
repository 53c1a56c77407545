import { expect, test } from "vitest";
import { leastObjectsIn } from "./least-counts";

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
