import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { loadConfig } from "./load";
import { configJsonSchema, NO_CONFIG } from "./schema";

const dir = temporaryFolder();
const file = join(dir, "driftgate.yaml");
afterAll(() => removeFolder(dir));

function load(content) {
  writeFileSync(file, content);
  return loadConfig(file);
}

const WHOLE = `port: 4000
dataDir: state
clusters:
  - { name: prod, kubeconfig: prod.kubeconfig }
roots: [manifests]
credentials:
  ours: { type: token, url: "https://git.example.com", token: { file: token } }
sources:
  - { name: folder, type: directory, path: app, helm: { values: { file: kept } } }
  - { name: local, type: git, url: repository }
  - { name: remote, type: git, url: "git@git.example.com:team/app" }
`;

test("paths start from the file's folder, and nothing else is taken for one", async () => {
  expect(await load(WHOLE)).toMatchObject({
    dataDir: join(dir, "state"),
    clusters: [{ kubeconfig: join(dir, "prod.kubeconfig") }],
    roots: [join(dir, "manifests")],
    credentials: { ours: { token: { file: join(dir, "token") } } },
    sources: [
      { path: join(dir, "app"), helm: { values: { file: "kept" } } },
      { url: join(dir, "repository") },
      { url: "git@git.example.com:team/app" },
    ],
  });
});

test.each([
  ["a byte order mark", `\uFEFF${WHOLE}`],
  ["CRLF", WHOLE.replaceAll("\n", "\r\n")],
  ["a leading separator and no last newline", `---\n${WHOLE.trimEnd()}`],
])("a file with %s means the same", async (_, text) => {
  expect(await load(text)).toEqual(await load(WHOLE));
});

test("an empty file has the defaults", async () => {
  expect(await load("# Nothing yet\n")).toEqual(NO_CONFIG);
});

test.each([
  ["a misspelt key", "port: 1\nsourcez: []\n", ":2: sourcez: Unrecognized key"],
  ["a wrong value", "sources:\n  - name: a\n    type: push\n    prune: maybe\n", ":4: sources[0].prune: "],
  ["a missing key", "sources:\n  - name: a\n    type: git\n", ":2: sources[0].url: "],
  ["a bad rule", "rules:\n  - paths: [a]\n    compare: ignroe\n", ":3: rules[0].compare: "],
  ["a name used twice", "sources:\n- {name: a, type: push}\n- {name: a, type: push}\n", ":3: sources[1].name: Another"],
  ["a key given twice", "port: 1\nport: 2\n", ":2: Not valid YAML"],
  ["UTF-16", Buffer.from("\uFEFFport: 1\n", "utf16le"), "save it as UTF-8"],
  ["too much", "#".repeat(2 ** 20 + 1), "larger than the limit of 1 MiB"],
])("%s is named", async (_, text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});

test("a secret written into the file is refused, and not repeated", async () => {
  const text = `credentials:\n  ours: { type: token, url: "https://me:hunter2@git.example.com", token: hunter2 }\n`;
  const { message } = await load(text).catch((error) => error);
  expect(message).toContain("credentials.ours.token: Give {env: VARIABLE} or {file: PATH}");
  expect(message).not.toContain("hunter2");
});

test("the JSON Schema knows every key, and requires none", () => {
  const { properties, required, additionalProperties } = configJsonSchema();
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(["port", ...Object.keys(NO_CONFIG)]));
  expect([required, additionalProperties]).toEqual([undefined, false]);
});
