import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { fetcherForTest, loadSource } from "../../../e2e/support/fetching";
import { pathWithRenderers } from "../../../e2e/support/programs";
import { countGitRuns, initRepository } from "../../../e2e/support/repository";
import { folderForTest } from "../../../e2e/support/test-folder";

const map = (name, n = "1") => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data: { n } });

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

function setUp(...init) {
  const repository = initRepository(folderForTest(), ...init);
  repository.git("config", "uploadpack.allowFilter", "true");
  const fetcher = fetcherForTest();
  const load = (settings = {}, options = {}) =>
    loadSource({ type: "git", url: repository.path, ...settings }, { fetcher, declared: true, ...options });
  return { repository, fetcher, load };
}

test("the sources of one repository share one fetch and one checkout, and only the one that changed is read", async () => {
  const { repository, load } = setUp();
  const paths = Array.from({ length: 20 }, (_, n) => `app-${n}`);
  repository.commit("Empty", {});
  const since = repository.commit("First", Object.fromEntries(paths.map((path) => [`${path}/a.json`, map(path)])));
  const before = await Promise.all(paths.map((path) => load({ path }, { since: null })));
  repository.commit("Second", { "app-7/a.json": map("app-7", "2") });

  const runs = countGitRuns(folderForTest());
  vi.stubEnv("PATH", runs.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const after = await Promise.all(paths.map((path, n) => load({ path }, { since, last: before[n] })));
  expect(paths.filter((_, n) => after[n] !== null)).toEqual(["app-7"]);
  expect(after[7].provenance.authors).toMatchObject([{ name: "Test Author" }]);
  expect([runs.of("fetch"), runs.of("read-tree")]).toEqual([1, 1]);
  expect(runs.of("ls-remote")).toBeLessThanOrEqual(2);
});

test.each([
  ["a file that it read", { "base/a.json": map("a", "2") }],
  ["a new file in its folder", { "app/b.json": map("b") }],
  ["the target of its link", { "far/c.json": map("c", "2") }, { "app/c.json": "../far/c.json" }],
  ["how files are checked out", { ".gitattributes": "* text eol=crlf" }],
])("a source is read again when a commit changes %s", async (_what, files, links = {}) => {
  const { repository, load } = setUp();
  repository.commit("First", {
    "app/kustomization.yaml": { resources: ["../base/a.json"] },
    "base/a.json": map("a"),
    "far/c.json": map("c"),
  });
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(repository.path, path));
  repository.commit("Links", {});
  const last = await load({ path: "app" });
  repository.commit("Second", files);
  expect(await load({ path: "app" }, { last })).not.toBeNull();
});

test("a repository with SHA-256 hashes loads, by branch and by commit", async () => {
  const { repository, load } = setUp("--object-format=sha256");
  const hash = repository.commit("First", { "a.json": map("a") });
  repository.commit("Second", { "a.json": map("a", "2") });
  expect((await load({ ref: hash })).commit.hash).toBe(hash);
  expect((await load({}, { since: hash })).manifests[0].object.data).toEqual({ n: "2" });
});

test("a branch that goes back to a commit whose files were never fetched gets them", async () => {
  const { repository, load } = setUp();
  const first = repository.commit("First", { "a.json": map("a") });
  repository.commit("Second", { "a.json": map("a", "2") });
  await load({}, { since: null });
  repository.git("reset", "--quiet", "--hard", first);
  expect((await load()).manifests[0].object.data).toEqual({ n: "1" });
});

test("another ref comes with enough history to find where it left its base", async () => {
  const { repository, fetcher } = setUp();
  const fork = repository.commit("First", { "a.json": map("a") });
  repository.git("update-ref", "refs/pull/1/head", repository.commit("Change", { "a.json": map("a", "2") }));
  repository.git("reset", "--quiet", "--hard", fork);
  repository.commit("Other", { "b.json": map("b") });
  const base = await fetcher.visit({}, async (visit) => {
    const mirror = visit.mirror({ url: repository.path });
    const refs = await Promise.all(["main", "refs/pull/1/head"].map((ref) => mirror.resolve({ ref }, visit.since)));
    for (const ref of refs) await mirror.fetch(ref);
    for (const ref of refs) await mirror.deepen(ref);
    return mirror.read("merge-base", ...refs.map(({ hash }) => hash));
  });
  expect(base.trim()).toBe(fork);
});

test("mirrors go when the server stops, or when it next starts after being killed", async () => {
  const { repository } = setUp();
  repository.commit("First", { "a.json": map("a") });
  const marker = join(folderForTest(), "mirrors-at");
  async function start() {
    const fetcher = fetcherForTest({}, { marker });
    await loadSource({ type: "git", url: repository.path }, { fetcher, declared: true });
    return { fetcher, folder: readFileSync(marker, "utf8") };
  }
  const [killed, next] = [await start(), await start()];
  expect([killed.folder, next.folder].map(existsSync)).toEqual([false, true]);
  await next.fetcher.close();
  expect(existsSync(next.folder)).toBe(false);
});
