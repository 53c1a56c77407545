import { chownSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { loadSource } from "../../../e2e/support/fetching";
import { playedCluster } from "../../../e2e/support/played-cluster";
import { pathWithRenderers } from "../../../e2e/support/programs";
import { initRepository } from "../../../e2e/support/repository";
import { folderForTest } from "../../../e2e/support/test-folder";
import { isExcluded } from "./render";

const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";
const CHART = { "Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n" };
const withData = (value) => `${HEAD}data:\n  a: |\n    ${value}\n`;

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

function setUp(files) {
  const repository = initRepository(folderForTest());
  repository.commit("First", files);
  async function load(settings = {}) {
    const place = settings.type === "directory" ? { path: repository.path } : { type: "git", url: repository.path };
    const { key, manifests } = await loadSource(
      { ...place, ...settings },
      { declared: true, cluster: playedCluster() },
    );
    return { key, objects: manifests.map(({ object }) => object) };
  }
  return { repository, load };
}

test.each([
  ["plain manifests", { "a.yaml": `---\n${withData("x")}---\n` }, {}],
  [
    "a kustomization",
    {
      "kustomization.yaml":
        "resources:\n- a.yaml\npatches:\n- path: p.yaml\nsecretGenerator:\n- name: s\n  envs: [e]\n",
      ...{ "a.yaml": withData("x"), "p.yaml": withData("y"), e: "A=1\nB=2\n" },
    },
    {},
  ],
  [
    "a chart",
    {
      ...{ ...CHART, "values.yaml": "a: x\n", "prod.yaml": "b: z\n" },
      "templates/a.yaml": `---\n${withData("{{ .Values.a }}{{ .Values.b }}")}---\n${HEAD}`,
      "crds/c.yaml": `---\n${HEAD}`,
    },
    { helm: { valuesFiles: ["prod.yaml"] } },
  ],
])("a BOM and CRLF make no difference to %s", async (_, files, settings) => {
  const saved = Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  const { objects } = await setUp(files).load(settings);
  expect(objects).not.toEqual([]);
  expect((await setUp(Object.fromEntries(saved)).load(settings)).objects).toEqual(objects);
});

test("a folder's .git is read neither by path nor by link", async () => {
  const kustomized = setUp({ "kustomization.yaml": { configMapGenerator: [{ name: "a", files: [".git/config"] }] } });
  await expect(kustomized.load({ type: "directory" })).rejects.toThrow("leads into .git");
  const { repository, load } = setUp({ ...CHART, "templates/a.yaml": withData('{{ .Files.Get "linked" | b64enc }}') });
  symlinkSync(".git/config", join(repository.path, "linked"));
  await expect(load({ type: "directory" })).rejects.toThrow("leads into .git");
});

test("a renderer sees no variable of the server, and no DNS", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("TEAM_TOKEN", "leaked");
  const asks = '{{ getHostByName "localhost" }}|';
  const chart = await setUp({ ...CHART, "templates/a.yaml": withData(asks) }).load();
  expect(chart.objects[0].data.a).toBe("|\n");
  const generated = setUp({
    "kustomization.yaml": { configMapGenerator: [{ name: "a", envs: ["e"] }] },
    e: "TEAM_TOKEN",
  });
  expect((await generated.load()).objects[0].data).toEqual({ TEAM_TOKEN: "" });
});

test("a chart's values schema is not followed to another file", async () => {
  const elsewhere = join(folderForTest(), "schema.json");
  writeFileSync(elsewhere, JSON.stringify({ required: ["absent"] }));
  const schema = JSON.stringify({ $ref: `file://${elsewhere}` });
  const { load } = setUp({ ...CHART, "values.schema.json": schema, "templates/a.yaml": withData("x") });
  expect((await load()).objects).toHaveLength(1);
});

const DOUBLING = ["l0: &l0 [xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx]"]
  .concat(Array.from({ length: 18 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}]`))
  .join("\n");

test.each([
  ["a plain manifest", { "a.yaml": HEAD + DOUBLING }],
  ["a kustomization's resource", { "kustomization.yaml": { resources: ["a.yaml"] }, "a.yaml": HEAD + DOUBLING }],
  ["a patch", { "kustomization.yaml": { patches: [{ path: "p" }] }, p: HEAD + DOUBLING }],
  ["an inline patch", { "kustomization.yaml": { patches: [{ patch: HEAD + DOUBLING }] } }],
  ["a chart's values", { ...CHART, "values.yaml": DOUBLING, "templates/a.yaml": withData("x") }],
  ["a chart's template", { ...CHART, "templates/a.yaml": HEAD + DOUBLING }],
])("aliases that multiply are refused in %s", async (_, files) => {
  await expect(setUp(files).load()).rejects.toThrow(/Aliases expand|excessive aliasing/);
});

test("a kustomization may use a few aliases, and generate from a file that only seems to have some", async () => {
  const { load } = setUp({
    "kustomization.yaml": { resources: ["a.yaml"], configMapGenerator: [{ name: "b", files: ["main.c"] }] },
    ...{ "a.yaml": `${HEAD}data: {a: &same x, b: *same}\n`, "main.c": "*p = &q; }\n" },
  });
  expect((await load()).objects.map(({ data }) => data)).toEqual([{ a: "x", b: "x" }, { "main.c": "*p = &q; }\n" }]);
});

test("a packed chart that unpacks past the limit is refused", async () => {
  const { repository, load } = setUp({ ...CHART, "charts/README": "" });
  const members = Array(129).fill(gzipSync(Buffer.alloc(1024 * 1024)));
  writeFileSync(join(repository.path, "charts/db-1.0.0.tgz"), Buffer.concat(members));
  await expect(load({ type: "directory" })).rejects.toThrow("unpacks to more than the limit");
});

const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 4096\n`;
const GLOBBED = withData('{{ (.Files.Glob "files/*").AsSecrets | quote }}');

test.each([
  ["Git LFS", POINTER],
  ["Git LFS", POINTER.replaceAll("\n", "\r\n")],
  ["git-crypt", "\0GITCRYPT\0sealed"],
])("a file that only stands for its content is named if it is read: %s", async (cause, text) => {
  const read = [
    [{ "a.yaml": text }, "a.yaml"],
    [{ "kustomization.yaml": { secretGenerator: [{ name: "a", files: ["keys.jks"] }] }, "keys.jks": text }, "keys.jks"],
    [{ ...CHART, "values.yaml": text }, "values.yaml"],
    [{ ...CHART, "prod.yaml": text }, "prod.yaml", { helm: { valuesFiles: ["prod.yaml"] } }],
    [{ ...CHART, "charts/db-1.0.0.tgz": text }, "db-1.0.0.tgz"],
    [{ ...CHART, "a.ini": text, "templates/a.yaml": withData('{{ .Files.Get "a.ini" | fromYaml | len }}') }, "a.ini"],
    [{ ...CHART, "docs/a.png": text, "files/b.bin": text, "templates/a.yaml": GLOBBED }, "files/b.bin"],
  ];
  for (const [files, name, settings] of read)
    await expect(setUp(files).load(settings)).rejects.toThrow(new RegExp(`${name}.*${cause}`));
  const unread = setUp({ ...CHART, "docs/a.png": text, "templates/a.yaml": withData("{{ randAlpha 9 }}") });
  expect((await unread.load()).objects).toHaveLength(1);
});

test("a path above the overlays is told where to point", async () => {
  const { load } = setUp({ "prod/kustomization.yaml": { resources: ["a.yaml"] }, "prod/a.yaml": HEAD });
  await expect(load()).rejects.toThrow("it holds prod/kustomization.yaml. Point `path`");
});

test.runIf(process.getuid() === 0)("another user's repository is refused with advice that works", async () => {
  const { repository, load } = setUp({ "a.yaml": HEAD });
  chownSync(join(repository.path, ".git"), 65534, 65534);
  await expect(load()).rejects.toThrow("must belong to the user that Driftgate runs as");
});

const PATHS = ["a.json", "app/a.json", "app/deep/a.json", "tests", "app/tests", "tests.yaml", "testsuite/b.yaml"];

test.each([
  ["a.json", ["a.json", "app/a.json", "app/deep/a.json"]],
  ["**/*.json", ["a.json", "app/a.json", "app/deep/a.json"]],
  ["/a.json", ["a.json"]],
  ["./a.json", ["a.json"]],
  ["app/*.json", ["app/a.json"]],
  ["app/**/a.json", ["app/a.json", "app/deep/a.json"]],
  ["tests/", ["tests", "app/tests"]],
  ["tests/**", ["tests"]],
  ["test*.yaml", ["tests.yaml"]],
])("%s leaves out %j", (glob, expected) => {
  expect(PATHS.filter((path) => isExcluded([glob], path))).toEqual(expected);
});
