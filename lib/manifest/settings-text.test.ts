import { expect, test } from "vitest";
import { readSettingsText } from "./settings-text";

const TEXT = `# Ours
- compare: ignore
  paths: [a, b]

- match:
    kind: Pod
  compare: exact
  paths:
    - a
    # The other
    - b
- { compare: default,
    value: 9007199254740993 }
`;

test.each([
  [[0], 2],
  [[0, "paths", 1], 3],
  [[1, "match", "kind"], 6],
  [[1, "compare"], 7],
  [[1, "paths"], 8],
  [[1, "paths", 1], 11],
  [[1, "missing"], 5],
  [[2, "value"], 13],
])("the keys %j lead to line %i", (keys, line) => {
  expect(readSettingsText(TEXT).lineOf(keys)).toBe(line);
});

test("integers stay exact, and no text is null", () => {
  expect(readSettingsText(TEXT).value[2].value).toBe(9007199254740993n);
  expect(readSettingsText("").value).toBeNull();
  expect(readSettingsText("# None\n").value).toBeNull();
});

test.each([
  ["a forgotten dash", "- compare: ignore\n  paths: [a]\n  compare: exact\n", 3],
  ["an open bracket", "- compare: ignore\n  paths: [a\n\n", 2],
  ["a second document", "[]\n---\n[]\n", undefined],
  ["an alias of itself", "&a [*a]", undefined],
])("%s is an error", (_, text, line) => {
  const { kind, error } = readSettingsText(text);
  expect([kind, error.line]).toEqual(["unreadable", line]);
});
