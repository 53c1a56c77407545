import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { folderForTest } from "../../e2e/support/test-folder";
import { readManifestFiles } from "./manifest-input";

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

test("reads a folder's manifests at any depth, in order, and leaves other and hidden files", async () => {
  const dir = folderOf({
    "b/deep/c.json": manifest("c"),
    "a.yaml": manifest("a"),
    "d.yml": manifest("d"),
    "README.md": "# Not a manifest",
    ".github/ci.yaml": "on: push",
  });
  expect(await namesIn(dir)).toEqual(["a", "c", "d"]);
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
