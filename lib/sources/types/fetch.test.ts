import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { loadSource } from "../../../e2e/support/fetching";
import { playedCluster } from "../../../e2e/support/played-cluster";
import { pathWithRenderers } from "../../../e2e/support/programs";
import { initRepository, serveRepositories, writeFiles } from "../../../e2e/support/repository";
import { removeFolder, temporaryFolder } from "../../../e2e/support/temporary-folder";
import { sourceSettingsSchema } from "../../model/records";
import { run } from "../program";

const map = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
const chart = (name, more = {}) => ({ apiVersion: "v2", name, version: "1.0.0", ...more });
const filesOf = ({ manifests }) =>
  Object.fromEntries(manifests.map(({ object, origin }) => [object.metadata.name, origin.file]));

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

function setUp(files = { "a.yaml": map("a") }) {
  const outside = temporaryFolder();
  onTestFinished(() => (removeFolder(outside), void vi.unstubAllEnvs()));
  const root = join(outside, "root");
  const repository = initRepository(join(root, "repo"));
  const hash = repository.commit("First", files);
  const load = (settings = {}, { credentials = {}, ...options } = {}) =>
    loadSource(settings.type ? settings : { type: "git", url: repository.path, ...settings }, {
      access: { roots: [root], credentials },
      cluster: playedCluster(["example.com/v1"]),
      ...options,
    });
  return { outside, root, repository, hash, load };
}

test("a branch, a tag and a commit are fetched, and an unmoved one is not fetched again", async () => {
  const { repository, hash, load } = setUp();
  repository.git("tag", "--annotate", "v1", "--message", "One");
  repository.commit("Second", { "sub/b.yaml": map("b"), ".github/ci.yaml": "on: push" });

  const last = await load({ ref: "main" });
  expect(filesOf(last)).toEqual({ a: "a.yaml", b: "sub/b.yaml" });
  expect(await load({ ref: "main" }, { last })).toBeNull();
  expect(filesOf(await load({ path: "sub/" }))).toEqual({ b: "sub/b.yaml" });
  for (const ref of ["v1", hash])
    expect((await load({ ref })).commit).toMatchObject({ hash, author: "Test Author", subject: "First" });
  await expect(load({ ref: hash.slice(0, 8) })).rejects.toThrow("all 40 digits");
});

test("Kustomize follows bases and generators, and tells files without leaving a trace", async () => {
  const { load } = setUp({
    "base/kustomization.yaml": "\ufeffresources:\r\n- a.yaml\r\n",
    "base/a.yaml": map("a"),
    "prod/kustomization.yaml": {
      resources: ["../base"],
      transformers: ["edit.yaml"],
      configMapGenerator: [{ name: "g", files: ["k=g.txt"], options: { disableNameSuffixHash: true } }],
    },
    "prod/edit.yaml": {
      apiVersion: "builtin",
      kind: "PatchTransformer",
      metadata: { name: "edit" },
      path: "patch.yaml",
    },
    "prod/patch.yaml": { ...map("a"), data: { n: "1" } },
    "prod/g.txt": "text",
  });
  const loaded = await load({ path: "prod" });
  expect(filesOf(loaded)).toEqual({ a: "base/a.yaml", g: "prod/kustomization.yaml" });
  expect(loaded.manifests[0].object).toEqual({ ...map("a"), data: { n: "1" } });
});

test("a chart gets values, capabilities, CRDs and local dependencies", async () => {
  const data = `{r: {{ .Release.Name }}, a: {{ .Values.a }}, b: {{ .Values.b }}, v: {{ .Capabilities.KubeVersion.Version }}, has: "{{ .Capabilities.APIVersions.Has "example.com/v1" }}"}`;
  const { load } = setUp({
    "web/Chart.yaml": chart("shop", { dependencies: [{ name: "db", version: "1.0.0", repository: "file://../db" }] }),
    "web/templates/a.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: ${data}}`.replace(
      "{r:",
      "{ r:",
    ),
    "web/crds/c.yaml": map("c"),
    "prod.yaml": { a: "file", b: "file" },
    "db/Chart.yaml": chart("db"),
    "db/templates/d.yaml": map("d"),
  });
  const settings = { path: "web", helm: { valuesFiles: ["../prod.yaml"], values: { b: "inline" } } };
  const loaded = await load(settings);
  expect(filesOf(loaded)).toEqual({ a: "web/templates/a.yaml", c: "web/crds/c.yaml", d: "db/templates/d.yaml" });
  expect(loaded.manifests.find(({ object }) => object.data).object.data).toEqual({
    r: "app",
    a: "file",
    b: "inline",
    v: "v1.33.7",
    has: "true",
  });
});

test.each([
  ["outside the source's", { "kustomization.yaml": { resources: ["../x.yaml"] } }],
  ["Use a relative path", { "kustomization.yaml": { resources: ["/x.yaml"] } }],
  ["outside the source's", { "Chart.yaml": chart("a") }, { helm: { valuesFiles: ["../x.yaml"] } }],
  ["outside the source's", { "Chart.yaml": chart("a", { dependencies: [{ name: "b", repository: "file://../b" }] }) }],
  [
    "remotes:\n  - https://charts.example.com",
    { "Chart.yaml": chart("a", { dependencies: [{ name: "b", repository: "https://charts.example.com" }] }) },
  ],
  ["remotes:\n  - https://example.com/a", { "kustomization.yaml": { resources: ["https://me:pw@example.com/a?t=1"] } }],
  ["may not fetch", { "kustomization.yaml": { patches: [{ path: "https://example.com/p" }] } }],
  [
    "can name only files",
    { "kustomization.yaml": { transformers: ["kind: PatchTransformer\npath: https://example.com/p"] } },
  ],
  ["is for plain manifests", { "Chart.yaml": chart("a") }, { exclude: ["tests"] }],
  ["There are no manifests", { "README.md": "Hello" }],
])("a rendering is refused with: %s", async (message, files, settings = {}) => {
  await expect(setUp(files).load(settings)).rejects.toThrow(message);
});

test("files that are not manifests are left out by `exclude`, to which the error points", async () => {
  const { repository, load } = setUp({
    "app/a.yaml": map("a"),
    "app/package.json": { name: "shop" },
    "app/tests/chart/Chart.yaml": chart("fixture"),
  });
  for (const place of [{ path: "app" }, { type: "directory", path: join(repository.path, "app") }]) {
    await expect(load(place)).rejects.toThrow("add its folder to `exclude`");
    await expect(load({ ...place, exclude: ["tests"] })).rejects.toThrow(
      "If package.json is not a manifest, add it to the source's `exclude`.",
    );
    const last = await load({ ...place, exclude: ["tests/chart", "*.json"] });
    expect(Object.keys(filesOf(last))).toEqual(["a"]);
    await expect(load(place, { last })).rejects.toThrow("`exclude`");
  }
});

test("a chart's inputs are the same when a link moves to a copy of them, as git-sync moves it", async () => {
  const { root, load } = setUp();
  async function keyAt(commit, size) {
    writeFiles(join(root, commit), { "web/Chart.yaml": chart("web"), "prod.yaml": { size } });
    rmSync(join(root, "current"), { force: true });
    symlinkSync(commit, join(root, "current"));
    const helm = { valuesFiles: ["../prod.yaml"] };
    return (await load({ type: "directory", path: join(root, "current/web"), helm })).key;
  }
  const first = await keyAt(".worktrees/1", 1);
  expect(await keyAt(".worktrees/2", 1)).toBe(first);
  expect(await keyAt(".worktrees/3", 2)).not.toBe(first);
});

test("links are followed within the checkout and the roots, and no further", async () => {
  const { outside, root, repository, load } = setUp({ "shared/a.yaml": map("a"), "app/b.yaml": map("b") });
  writeFiles(outside, { "private/x.yaml": map("x") });
  symlinkSync("../shared/a.yaml", join(repository.path, "app/a.yaml"));
  repository.commit("Link", {});
  expect(Object.keys(filesOf(await load({ path: "app" })))).toEqual(["a", "b"]);

  symlinkSync(join(outside, "private"), join(repository.path, "app/more"));
  repository.commit("Link out", {});
  await expect(load({ path: "app" })).rejects.toThrow("app/more is a link that leads outside");
  await expect(load({ type: "directory", path: join(repository.path, "app") })).rejects.toThrow("leads outside");
  for (const path of [join(repository.path, "app/more"), `${root}/../private`, `${root}/missing`]) {
    await expect(load({ type: "directory", path })).rejects.toThrow("not a folder under the roots");
    await expect(load({ url: path })).rejects.toThrow("not a folder under the roots");
  }
  await expect(load({ url: `file://${outside}/private` })).rejects.toThrow("not a folder under the roots");
  expect(filesOf(await load({ type: "directory", path: join(outside, "private") }, { declared: true }))).toEqual({
    x: "x.yaml",
  });
});

test("a submodule with no address is refused, rather than taken for an empty folder", async () => {
  const { repository, hash, load } = setUp();
  repository.git("update-index", "--add", "--cacheinfo", `160000,${hash},vendor`);
  repository.git("commit", "--quiet", "--message", "Submodule");
  await expect(load()).rejects.toThrow("vendor is a submodule");
});

test.each([
  ...["--upload-pack=x", "ext::x", "git://example.com/a", "ssh://-o/a", "https://example.com/team/../a"].map((url) => ({
    url,
  })),
  ...[
    "https://me:hunter2@example.com/a",
    "https://hunter2@example.com/a",
    "me:hunter2@example.com:a",
    "https//me:hunter2@example.com/a",
    "https:/me:hunter2@example.com/a",
    "https://example.com/a?t=hunter2",
  ].map((url) => ({ url })),
  ...[{ ref: "--all" }, { ref: "a:b" }, { path: "-x" }, { path: "a/../../b" }, { path: "/a" }],
  ...[{ exclude: ["!a.yaml"] }, { exclude: ["*.{json,yml}"] }, { exclude: ["./"] }],
  ...[{ helm: { releaseName: "-x" } }, { helm: { valuesFiles: ["--post-renderer=x"] } }],
])("the setting %j is refused, and not quoted", (settings) => {
  const { error } = sourceSettingsSchema.safeParse({ type: "git", url: "git@example.com:team/a.git", ...settings });
  expect(error.issues).toHaveLength(1);
  expect(error.message).not.toContain("hunter2");
});

test("a token goes only to addresses under its own, and follows no redirect", async () => {
  const { root, hash, load } = setUp();
  const server = await serveRepositories(root, "right-token");
  onTestFinished(() => void server.close());
  const withToken = (url, prefix) =>
    load(
      { url, credential: "team" },
      { credentials: { team: { type: "token", url: prefix, token: { env: "TEAM_TOKEN" } } } },
    );
  const url = `${server.url}/repo`;

  await expect(withToken(url, server.url)).rejects.toThrow("TEAM_TOKEN is not set");
  vi.stubEnv("TEAM_TOKEN", "right-token");
  for (const prefix of [`${server.url}/re`, "https://example.com"])
    await expect(withToken(url, prefix)).rejects.toThrow("serves only");
  await expect(withToken(`${server.url}/moved/repo`, `${server.url}/moved`)).rejects.toThrow("302");
  expect(server.requests).toEqual(["/moved/repo/info/refs"]);
  expect((await withToken(url, server.url)).commit.hash).toBe(hash);
  vi.stubEnv("TEAM_TOKEN", "wrong-token");
  await expect(withToken(url, server.url)).rejects.toThrow("has refused the one that was sent");
});

test("a renderer's complaint quotes no secret, and a missing one is named", async () => {
  const { load } = setUp({
    "helm/Chart.yaml": chart("a"),
    "helm/templates/a.yaml": '{{ fail (printf "bad %s" .Values.x) }}',
    "k/kustomization.yaml": { patches: [{ patch: "kind: Secret\nstringData: {a: hunter2" }] },
  });
  await expect(load({ path: "helm", helm: { values: { x: "hunter2" } } })).rejects.toThrow("bad <masked>");
  const { message } = await load({ path: "k" }).catch((error) => error);
  expect(message).toContain("kustomize failed");
  expect(message).not.toContain("hunter2");

  const { repository, load: loadFolder } = setUp({ "Chart.yaml": chart("a") });
  vi.stubEnv("PATH", "");
  await expect(loadFolder({ type: "directory", path: repository.path })).rejects.toThrow("This needs helm");
});

test("a program that never ends, or prints without end, is stopped", async () => {
  const options = { cwd: ".", env: {}, redact: String };
  await expect(
    run(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { ...options, seconds: 0.1 }),
  ).rejects.toThrow("took longer");
  await expect(run("/bin/cat", ["/dev/zero"], { ...options, seconds: 60 })).rejects.toThrow("printed more");
});

test("a small repository whose files would take over 1 GiB is refused before they are written", async () => {
  const { repository, load } = setUp({ "a.yaml": "#".repeat(2 ** 22) });
  const blob = repository.git("rev-parse", "HEAD:a.yaml");
  const copies = Array.from({ length: 256 }, (_, n) => ["--cacheinfo", `100644,${blob},${n}.yaml`]);
  repository.git("update-index", "--add", ...copies.flat());
  repository.git("commit", "--quiet", "--message", "Copies");
  await expect(load()).rejects.toThrow("larger than the limit of 1 GiB");
});
