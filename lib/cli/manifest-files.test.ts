import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { folderForTest } from "../../e2e/support/test-folder";
import { readManifestFiles } from "./manifest-files";

const manifest = (name) => JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
const namesIn = async (...paths) => (await readManifestFiles(paths)).map(({ object }) => object.metadata.name);

function folderOf(files) {
  const dir = folderForTest();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  return dir;
}

test("reads a folder's manifests at any depth, in order, and leaves other tools' files", async () => {
  const dir = folderOf({
    "b/deep/c.json": manifest("c"),
    "a.yaml": manifest("a"),
    "d.yml": manifest("d"),
    "README.md": "# Not a manifest",
    ".github/ci.yaml": "on: push",
  });
  expect(await namesIn(dir)).toEqual(["a", "c", "d"]);
});

test("reads hidden manifests as kubectl does, but neither git's files nor an editor's lock", async () => {
  const dir = folderOf({
    ".a.yaml": manifest("a"),
    ".kept/b.yaml": manifest("b"),
    "c.yaml": manifest("c"),
    "._c.yaml": Buffer.of(0, 5, 22, 7, 255),
    ".sops.yaml": "creation_rules: []",
    ".git/d.yaml": manifest("d"),
  });
  symlinkSync("nobody@host.1", join(dir, ".#c.yaml"));
  expect(await namesIn(dir)).toEqual(["c", "a", "b"]);
  writeFileSync(join(dir, ".e.yaml"), Buffer.from(`\ufeff${manifest("e")}`, "utf16le"));
  await expect(namesIn(dir)).rejects.toThrow(/\.e\.yaml.*UTF-16/);
});

test("takes lists and patterns, unless a file has that very name", async () => {
  const dir = folderOf({ "a.yaml": manifest("a"), "b.yaml": manifest("b"), "x/c,[1].json": manifest("c") });
  expect(await namesIn(`${dir}/b.yaml,${dir}/a.yaml`)).toEqual(["b", "a"]);
  expect(await namesIn(`${dir}/*.yaml`)).toEqual(["a", "b"]);
  expect(await namesIn(`${dir}/[b-x].yaml,${dir}/?`)).toEqual(["b", "c"]);
  expect(await namesIn(`${dir}/x/c,[1].json`)).toEqual(["c"]);
  await expect(namesIn(`${dir}/a.yaml,${dir}/*.yml`)).rejects.toThrow(/Nothing matches the pattern .*\*\.yml/);
});

test("reads a named file whatever its ending", async () => {
  expect(await namesIn(join(folderOf({ "out.txt": manifest("a") }), "out.txt"))).toEqual(["a"]);
});

test("reads a file once, however many paths and links lead to it", async () => {
  const dir = folderOf({ "a.yaml": manifest("a") });
  symlinkSync(dir, join(dir, "loop"));
  expect(await namesIn(dir, join(dir, "a.yaml"))).toEqual(["a"]);
});

test("says what is wrong, and where", async () => {
  const dir = folderOf({ "bad/a.yaml": `${manifest("a")}\n---\nkind: [\n`, "empty/a.yaml": "# nothing yet\n" });
  await expect(namesIn(join(dir, "bad"))).rejects.toThrow(/bad\/a\.yaml.*line \d/);
  await expect(namesIn(join(dir, "empty"))).rejects.toThrow(/no manifests in .*empty/);
  await expect(namesIn(join(dir, "missing"))).rejects.toThrow(/no file or folder at .*missing/);
});
