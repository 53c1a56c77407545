import fc from "fast-check";
import yaml from "js-yaml";
import { expect, test } from "vitest";
import { KUBECTL_SCHEMA } from "@/lib/manifest/yaml";
import { renderDiff } from "./render-diff";

const object = (spec, metadata = {}) => ({
  spec,
  metadata: { ...metadata, name: "web" },
  kind: "Thing",
  apiVersion: "v1",
});
const field = (path, values, triggers = true) => ({
  path,
  triggers,
  class: triggers ? "changed" : "defaulted",
  reason: "",
  ...values,
});
const render = (observed, desired, fields = []) =>
  renderDiff({ observed: object(observed), desired: object(desired), fields });

function linesOf(pane, path) {
  const range = pane.ranges.get(path);
  return range && pane.text.split("\n").slice(range.start - 1, range.end);
}

const differing = (pane) => pane.lines.filter((line) => line.differs).map((line) => line.text.trim());

test("prints keys in one order, and leaves bookkeeping out", () => {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "{}" };
  const observed = object({ b: 1, a: 2 }, { uid: "u", generation: 3, creationTimestamp: "t", annotations });
  const diff = renderDiff({ observed, desired: object({ a: 2, b: 1 }), fields: [] });

  expect(diff.observed.text).toBe("apiVersion: v1\nkind: Thing\nmetadata:\n  name: web\nspec:\n  a: 2\n  b: 1");
  expect(diff.desired.text).toBe(diff.observed.text);
  expect(diff.hunks).toEqual([]);
});

test("aligns keyed items, though the manifest leaves out a key field", () => {
  const observed = {
    ports: [
      { port: 53, protocol: "UDP" },
      { port: 53, protocol: "TCP", targetPort: 1 },
    ],
  };
  const desired = {
    ports: [
      { port: 53, targetPort: 2 },
      { port: 53, protocol: "UDP" },
    ],
  };
  const tcp = "spec.ports[port=53,protocol=TCP]";
  const diff = render(observed, desired, [
    field(`${tcp}.targetPort`, { observed: 1, desired: 2 }),
    field(`${tcp}.protocol`, { observed: "TCP" }, false),
  ]);

  expect(differing(diff.inline)).toEqual(["protocol: TCP", "targetPort: 1", "targetPort: 2"]);
  expect(linesOf(diff.desired, `${tcp}.targetPort`)).toEqual(["    targetPort: 2"]);
  expect(linesOf(diff.desired, `${tcp}.protocol`)).toBeUndefined();
});

test("never sets an added item opposite a removed one, or opposite a default", () => {
  const diff = render({ ports: [{ port: 1 }], type: "A" }, { ports: [{ name: "new", port: 2 }] }, [
    field("spec.ports[port=1]", { observed: { port: 1 } }),
    field("spec.ports[port=2]", { desired: { name: "new", port: 2 } }),
    field("spec.type", { observed: "A" }, false),
  ]);

  expect(linesOf(diff.desired, "spec.ports[port=2]")).toEqual(["  - name: new", "    port: 2"]);
  expect(diff.hunks).toEqual([
    { original: { start: 7, end: 8 }, modified: { start: 7, end: 7 } },
    { original: { start: 8, end: 8 }, modified: { start: 7, end: 9 } },
    { original: { start: 8, end: 9 }, modified: { start: 9, end: 9 } },
  ]);
});

test("counts an index on the side that has the value, and follows observedPath", () => {
  const diff = render({ rules: [{ gone: 1 }, { host: "a" }] }, { rules: [{ host: "b" }] }, [
    field("spec.rules[0].host", { observedPath: "spec.rules[1].host", observed: "a", desired: "b" }),
    field("spec.rules[0]", { observed: { gone: 1 } }),
  ]);

  expect(linesOf(diff.observed, "spec.rules[0]")).toEqual(["  - gone: 1"]);
  expect(linesOf(diff.desired, "spec.rules[0]")).toBeUndefined();
  expect(diff.observed.lines.at(-1)).toMatchObject({ text: "  - host: a", counterpart: "  - host: b" });
});

test("keeps each side's order where the order is the change", () => {
  const [a, b] = [{ name: "a" }, { name: "b" }];
  const diff = render({ env: [a, b] }, { env: [b, a] }, [field("spec.env", { observed: [a, b], desired: [b, a] })]);

  expect(linesOf(diff.observed, "spec.env")).toEqual(["  env:", "  - name: a", "  - name: b"]);
  expect(linesOf(diff.desired, "spec.env")).toEqual(["  env:", "  - name: b", "  - name: a"]);
  expect(differing(diff.inline)).toHaveLength(2);
});

test("finds a member of a set", () => {
  const diff = render({ tags: ["a", "b"] }, { tags: ["a"] }, [field("spec.tags[=b]", { observed: "b" })]);
  expect(linesOf(diff.observed, "spec.tags[=b]")).toEqual(["  - b"]);
});

test("compares a long string line by line, and focuses the first line that differs", () => {
  const [observed, desired] = ["one\ntwo\nthree\n", "one\n2\nthree\n"];
  const diff = render({ file: observed }, { file: desired }, [field("spec.file", { observed, desired })]);

  expect(differing(diff.inline)).toEqual(["two", "2"]);
  expect(diff.desired.ranges.get("spec.file")).toEqual({ start: 6, focus: 8, end: 9 });
});

test("gives a line to its innermost field", () => {
  const diff = render({ pod: { ours: 1, theirs: 2 } }, {}, [
    field("spec.pod", { observed: { ours: 1, theirs: 2 } }),
    field("spec.pod.theirs", { observed: 2 }, false),
  ]);
  expect(diff.observed.lines.slice(-3).map((line) => line.field.triggers)).toEqual([true, true, false]);
});

test("shows what only the API server would add as a comment", () => {
  const diff = render({ a: 1 }, { a: 1 }, [field("spec.stamp.at", { predicted: "noon" }, false)]);
  expect(linesOf(diff.desired, "spec.stamp.at")).toEqual(['  # stamp.at: "noon"']);
});

test("tells null, empty and text apart, and keeps 64-bit integers", () => {
  const spec = { a: null, b: "", c: {}, d: [], e: "null", f: 9007199254740993n };
  const diff = renderDiff({ observed: null, desired: object(spec), fields: [] });

  expect(diff.observed.text).toBe("");
  expect(diff.desired.text).toContain("  a: null\n  b: ''\n  c: {}\n  d: []\n  e: 'null'\n  f: 9007199254740993");
});

test("each text reads back as its object, and the lines outside hunks are the same", () => {
  const key = fc.constantFrom("a", "b", "name", "on", "x: y", "");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 0, true, "", "no", "a\nb", " a\n\nb\n\n", "# c", "- d", '\ta\n \\n\n\n"b": \r\n'),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  const outside = (pane, spans) =>
    pane.text.split("\n").filter((_, index) => !spans.some(({ start, end }) => index + 1 >= start && index + 1 < end));
  const undashed = (lines) => lines.map((line) => line.replaceAll("-", " "));

  fc.assert(
    fc.property(value, value, (observed, desired) => {
      const diff = render(observed, desired, [field("spec", { observed, desired })]);
      const read = (pane) => yaml.load(`${pane.text}\n`, { schema: KUBECTL_SCHEMA }).spec;
      expect([read(diff.observed), read(diff.desired)]).toEqual([observed, desired]);
      expect(
        undashed(
          outside(
            diff.observed,
            diff.hunks.map((hunk) => hunk.original),
          ),
        ),
      ).toEqual(
        undashed(
          outside(
            diff.desired,
            diff.hunks.map((hunk) => hunk.modified),
          ),
        ),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("lays out one-line JSON token for token, unless only its spacing differs", () => {
  const json = (last) => `{"2":1.0,"1":[${'"a, b",'.repeat(40)}${last}],"id":9007199254740993,"e":{ }}`;
  const diff = render({ board: json("1") }, { board: json("2") });
  expect(differing(diff.inline)).toEqual(["1", "2"]);
  expect(diff.desired.text).toMatch(/"2": 1\.0,\n +"1": \[\n +"a, b",\n[^]*"id": 9007199254740993,\n +"e": \{\}/);

  expect(differing(render({ board: json("1") }, { board: json(" 1") }).inline)).toHaveLength(2);
});

test("compares a file with tabs line by line", () => {
  const diff = render({ file: "a\n\tb\n c\n" }, { file: "a\n\tB\n c\n" });
  expect(differing(diff.inline)).toEqual([String.raw`\tb\n\ `.trim(), String.raw`\tB\n\ `.trim()]);
});

test("pairs the rules that are most alike, though a new one comes first", () => {
  const rule = (resource, ...verbs) => ({ apiGroups: [""], resources: [resource], verbs });
  const diff = render(
    { rules: [rule("pods", "get")] },
    { rules: [rule("nodes", "watch"), rule("pods", "get", "list")] },
  );
  expect(differing(diff.observed)).toEqual([]);
});
