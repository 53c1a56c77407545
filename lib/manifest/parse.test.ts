import { describe, expect, test } from "vitest";
import { decodeText, ManifestError, parseManifests, readManifests, refuseDuplicates } from "./parse";

const head = (name = "a") => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const json = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
const valueOf = (yaml) => parseManifests(`${head()}value: ${yaml}\n`)[0].object.value;
const places = (text) =>
  parseManifests(text).map(({ object, origin }) => [object.metadata.name, origin.document, origin.line]);

function errorOf(text) {
  try {
    parseManifests(text, "app.yaml");
  } catch (error) {
    expect(error).toBeInstanceOf(ManifestError);
    return error;
  }
  throw new Error("The text was accepted");
}

describe("values", () => {
  test.each([
    ["no", false],
    ["On", true],
    ["tRue", "tRue"],
    ["0644", 420],
    ["089", 89],
    ["1_000", 1000],
    ["1.10", 1.1],
    ["-0x1f", -31],
    ["22:22", "22:22"],
    ["2001-12-14", "2001-12-14"],
    ["=", "="],
    ["9223372036854775807", 9223372036854775807n],
    ["9223372036854775808", 2 ** 63],
    ["!!binary aGk=", "hi"],
    ["{on: 1}", { true: 1 }],
    ["{a: 1, a: 2}", { a: 2 }],
    ["{<<: [{a: 1}, {a: 2, b: 2}]}", { a: 1, b: 2 }],
    ["{a: 1, <<: {a: 2, b: 2, 80: 2}, b: 3, 80: 3}", { a: 2, b: 3, 80: 3 }],
    ["{<<: {a: 1, b: 1}, c: 1, <<: [{a: 2, c: 2}, {a: 3, d: 3}], d: 4}", { a: 2, b: 1, c: 2, d: 4 }],
    ["{a, <<: {a: 1}}", { a: 1 }],
    ["{<<: {a: 1, b: 1}, a: 2}", { a: 2, b: 1 }],
  ])("reads %s as kubectl does", (yaml, expected) => {
    expect(valueOf(yaml)).toEqual(expected);
  });

  test.each(["{__proto__: {admin: true}}", "{<<: {__proto__: {admin: true}}}"])("keeps %s as data", (yaml) => {
    const value = valueOf(yaml);
    expect(Object.entries(value)).toEqual([["__proto__", { admin: true }]]);
    expect(value.admin).toBeUndefined();
  });

  test.each([
    ['"{{ $labels.pod }}"', "{{ $labels.pod }}"],
    ["Pod {{ $labels.pod }} is down", "Pod {{ $labels.pod }} is down"],
    ["|\n  {{ range . }}\n  ---", "{{ range . }}\n---\n"],
    ["1 # {{ .Values.x }}", 1],
  ])("leaves the braces in %j alone", (yaml, expected) => {
    expect(valueOf(yaml)).toBe(expected);
  });
});

describe("streams", () => {
  const stream = `# licence\n---\n${head("a")}---\n# nothing\n--- # next\n\n${head("b")}...\n`;

  test.each([
    ["LF", stream],
    ["CRLF", stream.replaceAll("\n", "\r\n")],
    ["a byte-order mark", `\uFEFF${stream}`],
  ])("counts documents and lines as a reader would, with %s", (_, text) => {
    expect(places(text)).toEqual([
      ["a", 1, 3],
      ["b", 3, 11],
    ]);
  });

  test("reads files that were joined with their byte-order marks", () => {
    expect(places(`${head("a")}---\n\uFEFF${head("b")}\uFEFF---\n${head("c")}`).map(([name]) => name)).toEqual([
      "a",
      "b",
      "c",
    ]);
  });

  test.each(["", "\n", "# only a comment", "---\n---\n", "null\n", "[]", "kind: List\n", "kind: RoleList\nitems:\n"])(
    "finds nothing in %j",
    (text) => expect(parseManifests(text)).toEqual([]),
  );

  test("gives each item of any list its own line", () => {
    const item = (name) => `- ${head(name).trimEnd().replaceAll("\n", "\n  ")}\n`;
    expect(places(`kind: ConfigMapList\nitems:\n${item("a")}${item("b")}`)).toEqual([
      ["a", 1, 3],
      ["b", 1, 7],
    ]);
  });

  test("types the items of a list from the API server", () => {
    const list = { apiVersion: "v1", kind: "ConfigMapList", items: [{ metadata: { name: "a" } }] };
    expect(parseManifests(JSON.stringify(list))[0].object).toEqual(json("a"));
  });

  test("takes a kind that only ends in List for an object", () => {
    expect(places("{apiVersion: x/v1, kind: AllowList, metadata: {name: a}}")).toEqual([["a", 1, 1]]);
  });

  test("reads JSON objects one after another, arrays and lists", () => {
    const [a, b, c, d] = ["a", '"}]', "c", "d"].map((name) => JSON.stringify(json(name)));
    const text = `${a}${b}\n[\n${c}]\n{"metadata": {"x": {}}, "items": [\n${d}], "kind": "List"}\n# end\n---\n${head("e")}`;
    expect(places(text)).toEqual([
      ["a", 1, 1],
      ['"}]', 2, 1],
      ["c", 3, 3],
      ["d", 4, 5],
      ["e", 5, 8],
    ]);
  });

  test("parses a document only when it is reached", () => {
    const manifests = readManifests(`${head()}---\n[`);
    expect(manifests.next().value.object).toEqual(json("a"));
    expect(() => manifests.next()).toThrow("document 2");
  });
});

describe("errors", () => {
  test.each([
    ["kind: A\nmetadata: {name: a}", 6, "no apiVersion"],
    ["apiVersion: v1\nmetadata: {name: a}", 6, "no kind"],
    ["apiVersion: v1\nkind: A\nmetadata:", 6, "no metadata.name"],
    ["apiVersion: v1\nkind: A\nmetadata: {generateName: a-}", 6, "generateName"],
    [head("123"), 6, "metadata.name must be text"],
    [`${head()}  namespace: no`, 6, "metadata.namespace must be text"],
    ["just words", 6, "Expected an object"],
    [`${head()}data:\n  a: {{ .Values.a }}`, 11, "unrendered"],
    [`${head()}  labels:\n    {{- include "labels" . | nindent 4 }}`, 11, "unrendered"],
    [`{{- if .Values.enabled }}\n${head()}{{- end }}`, 6, "unrendered"],
    [head('"{{ .Release.Name }}"'), 6, "unrendered"],
    [`${head()}data:\n\ta: b`, 11, "tab characters"],
    [`${head()}data: [a,\n\n`, 10, "unexpected end"],
    [`${head()}a: .inf`, 6, "infinite"],
    ['{"a": 1,\n "b": 2\n "c": 3}', 8, "missed comma"],
    [`\`\`\`yaml\n${head()}\`\`\``, 6, "Markdown"],
  ])("places the fault in %j", (text, line, words) => {
    const error = errorOf(`${head()}---\n${text}`);
    expect(error.origin).toEqual({ file: "app.yaml", document: 2, line });
    expect(error.message).toContain(`app.yaml, document 2, line ${line}: `);
    expect(error.message).toContain(words);
  });

  test.each([
    "*hunter2",
    "!hunter2 x",
    "!hunter2!x y",
    "!<hunter2",
    "!hunter2%zz x",
    '"hunter2',
    "hunter2: x: y",
    "!!int hunter2",
    "@hunter2",
    '"hunter2\\q"',
    "{{hunter2}}",
    "[hunter2",
  ])("never repeats the value %s", (value) => {
    const error = errorOf(`${head()}stringData:\n  password: ${value}\n`);
    expect(`${error.stack} ${JSON.stringify(error)} ${error.cause}`).not.toContain("hunter2");
  });

  test("names both places of a duplicate, whatever its version", () => {
    const text = (version, namespace) =>
      `{apiVersion: apps/${version}, kind: Deployment, metadata: {name: web, namespace: ${namespace}}}`;
    const first = parseManifests(`${text("v1", "shop")}\n---\n${text("v1", "blog")}`, "a.yaml");
    expect(() => refuseDuplicates(first)).not.toThrow();
    expect(() => refuseDuplicates([...first, ...parseManifests(text("v2", "blog"), "b.yaml")])).toThrow(
      "b.yaml, document 1, line 1: Deployment blog/web is a duplicate of the one at a.yaml, document 2, line 3.",
    );
  });

  test("says that UTF-16 is not UTF-8", () => {
    expect(() => decodeText(Buffer.from(`\uFEFF${head()}`, "utf16le"), "a.yaml")).toThrow(/^a.yaml: .*UTF-16/);
    expect(errorOf(decodeText(Buffer.from(head(), "utf16le"))).message).toContain("UTF-16");
  });
});

describe("limits", () => {
  const ITEM = "{apiVersion: v1, kind: A, metadata: {name: a}, a: x}";
  const large = {
    apiVersion: "v1",
    kind: "A",
    metadata: { name: "a" },
    a: "x".repeat(3e6),
    b: Array(90_000).fill(0),
  };
  const [json, flow] = [JSON.stringify(large), ITEM.replace("x", `${large.a}, b: [${large.b}]`)];

  test.each([
    ["a JSON List", `{"kind": "List", "items": [${json}, ${json}, ${json}]}`],
    ["a flow-style List", `{kind: List, items: [${flow}, ${flow}, ${flow}]}`],
    ["flow-style items", `kind: List\nitems: [${flow}, ${flow}, ${flow}]`],
    ["block-style items", `items: # all\n\n${`  # one\n  - ${flow}\n`.repeat(3)}kind: List`],
    ["a bare list", `# all\n${`- ${flow}\n`.repeat(3)}`],
    ["JSON before a long comment", `${json}\n${json}\n${json}\n# ${"x".repeat(2 ** 23)}`],
  ])(
    "holds each object to its limits, and not the whole of %s",
    (_, text) => {
      expect(parseManifests(text)).toHaveLength(3);
    },
    60_000,
  );

  const doubling = (levels) =>
    `${head()}k0: &k0 [x, x]\n${Array.from({ length: levels }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]\n`).join("")}`;

  test.each([
    ["size", () => " ".repeat(128 * 1024 * 1024 + 1), "128 MiB"],
    ["documents", () => "---\na: 1\n".repeat(100_001), "100,000 objects"],
    ["items", () => `[${"{},".repeat(100_000)}{}]`, "100,000 objects"],
    [
      "items, before the list ends",
      () => `items:\n${"- {kind: A, metadata: 1}\n".repeat(100_002)}[`,
      "100,000 objects",
    ],
    ["one object's values", () => `${head()}a: [${"0,".repeat(250_000)}]`, "250,000 values"],
    [
      "one object's aliases",
      () => `${head()}a: &a [${"0,".repeat(1000)}]\nb: [${"*a,".repeat(300)}]`,
      "250,000 values",
    ],
    ["one item's text", () => `- ${ITEM}\n- ${ITEM.replace("x", "x".repeat(2 ** 23))}`, "line 2: An object is larger"],
    ["depth in YAML", () => `a: ${"[".repeat(100_000)}`, "100 levels"],
    ["depth in JSON", () => "[".repeat(100_000) + "]".repeat(100_000), "100 levels"],
    ["an alias to itself", () => `${head()}a: &a [*a]`, "100 levels"],
    ["aliases", () => doubling(60), "Aliases expand"],
    ["aliases spread over documents", () => `${doubling(14)}---\n`.repeat(100), "Aliases expand"],
  ])(
    "refuses too much: %s",
    (_, text, words) => {
      expect(errorOf(text()).message).toContain(words);
    },
    60_000,
  );
});
