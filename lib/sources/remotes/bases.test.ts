import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { fetcherForTest, loadSource } from "../../../e2e/support/fetching";
import { pathWithRenderers } from "../../../e2e/support/programs";
import { serveFiles } from "../../../e2e/support/published";
import { initRepository, serveRepositories } from "../../../e2e/support/repository";
import { folderForTest } from "../../../e2e/support/test-folder";
import { submoduleUrl } from "../git/submodules";
import { parseBase } from "../render/remote-reference";
import { renderFolder } from "../render/render";
import { Permit } from "./permit";

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

const map = (name, data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });
const dataOf = ({ manifests }) =>
  Object.fromEntries(manifests.map(({ object }) => [object.metadata.name, object.data]));

/** The source's repository, and a private one beside it on a git server, with a base at the tag v1. */
async function setUp() {
  const root = folderForTest();
  const [own, lib] = [initRepository(join(root, "own")), initRepository(join(root, "team/lib"))];
  const first = lib.commit("First", {
    "base/kustomization.yaml": { resources: ["a.yaml"] },
    "base/a.yaml": map("a", { n: "1" }),
  });
  lib.git("tag", "v1.0.0");
  lib.commit("Second", { "base/a.yaml": map("a", { n: "2" }) });
  const server = await serveRepositories(root, "right-token");
  vi.stubEnv("TEAM_TOKEN", "right-token");
  onTestFinished(() => (server.close(), void vi.unstubAllEnvs()));
  const credentials = { team: { type: "token", url: server.url, token: { env: "TEAM_TOKEN" } } };
  const load = (remotes, settings = {}) =>
    loadSource(
      { type: "git", url: `${server.url}/own`, credential: "team", ...settings },
      { access: { remotes, credentials } },
    );
  return { own, lib, first, server, credentials, load, url: `${server.url}/team/lib` };
}

test.each([
  ["https://h.test/o/r.git//a/b?ref=v1", "https://h.test/o/r.git", "a/b", "v1"],
  ["https://h.test/o/r/a/b?version=v1&timeout=90", "https://h.test/o/r", "a/b", "v1"],
  ["git::https://h.test/g/sub/r.git/a", "https://h.test/g/sub/r.git", "a", undefined],
  ["https://h.test/g/sub/r//a", "https://h.test/g/sub/r", "a", undefined],
  ["https://h.test/org/project/_git/r/a?ref=x/y", "https://h.test/org/project/_git/r", "a", "x/y"],
  ["github.com/o/r/a?ref=main", "https://github.com/o/r", "a", "main"],
  ["git@h.test:o/r.git//a", "git@h.test:o/r.git", "a", undefined],
  ["ssh://git@h.test:2222/o/r", "ssh://git@h.test:2222/o/r", ".", undefined],
  ["file:///srv/git/r//a", "file:///srv/git/r", "a", undefined],
])("the base %s is split as Kustomize splits it", (reference, url, folder, ref) => {
  expect(parseBase(reference)).toMatchObject({ url, folder, ref });
});

test.each([
  ["https://h.test/team/a.git", "../b.git", "https://h.test/team/b.git"],
  ["git@h.test:team/a.git", "../../other/b", "git@h.test:other/b"],
  ["/srv/git/a/", "./b", "/srv/git/a/b"],
])("from %s, the submodule %s is %s", (parent, url, whole) => {
  expect(submoduleUrl(parent, url)).toBe(whole);
});

test("remote bases and files load with the declared credential, and all that is not allowed is named at once", async () => {
  const { own, first, server, load, url } = await setUp();
  const web = await serveFiles({
    "/x/b.yaml": JSON.stringify(map("b", { n: "1" })),
    "/y/patch.yaml": JSON.stringify(map("b", { n: "patched" })),
  });
  own.commit("First", {
    "kustomization.yaml": { resources: [`${url}//base?ref=v1.0.0`, "more"] },
    "more/kustomization.yaml": {
      resources: [`${web.url}/x/b.yaml?t=hunter2`],
      patches: [{ path: `${web.url}/y/patch.yaml` }],
    },
  });
  const { prefixes } = await load([]).catch((error) => error);
  expect(prefixes).toEqual([url, `${web.url}/x/`, `${web.url}/y/`].sort());
  expect([...web.requests, ...server.requests.filter((path) => path.startsWith("/team"))]).toEqual([]);

  const loaded = await load(prefixes);
  expect(dataOf(loaded)).toEqual({ a: { n: "1" }, b: { n: "patched" } });
  expect(loaded.manifests[0].origin.file).toMatch(/^\.remotes\/.*\/team\/lib@v1\.0\.0\/base\/a\.yaml$/);
  expect(loaded.pins).toContainEqual({ type: "git", url, version: "refs/tags/v1.0.0", digest: first });
  expect(JSON.stringify([loaded.pins, loaded.manifests])).not.toContain("hunter2");
});

test("a base cannot read the repository that uses it, and the user's own folder fetches freely", async () => {
  const { own, lib, load, url } = await setUp();
  own.commit("First", { "kustomization.yaml": { resources: [`file://${lib.path}//base`] }, "private.yaml": map("p") });
  expect((await renderFolder(own.path)).map(({ object }) => object.data)).toEqual([{ n: "2" }]);
  await expect(load([])).rejects.toMatchObject({ prefixes: [`file://${lib.path}`] });

  lib.commit("Reach out", { "base/kustomization.yaml": { resources: ["../../../../../private.yaml"] } });
  own.commit("Second", { "kustomization.yaml": { resources: [`${url}//base`] } });
  await expect(load([url])).rejects.toThrow("outside its repository");
});

test("a submodule is read at its commit, also through a link, and one that is not needed is not fetched", async () => {
  const { own, first, load, url } = await setUp();
  own.commit("First", { "plain/b.yaml": map("b", {}), "prod/kustomization.yaml": { resources: ["../vendor/base"] } });
  symlinkSync("../vendor/base/a.yaml", join(own.path, "plain/a.yaml"));
  own.commit("Modules", {
    ".gitmodules": `[submodule "v"]\npath = vendor\nurl = ../team/lib\n[submodule "t"]\npath = theme\nurl = ../theme\n`,
  });
  for (const path of ["vendor", "theme"]) own.git("update-index", "--add", "--cacheinfo", `160000,${first},${path}`);
  own.git("commit", "--quiet", "--message", "Submodules");

  expect(dataOf(await load([url], { path: "prod" }))).toEqual({ a: { n: "1" } });
  expect(dataOf(await load([url], { path: "vendor/base" }))).toEqual({ a: { n: "1" } });
  expect(dataOf(await load([url], { path: "plain" }))).toEqual({ a: { n: "1" }, b: {} });
  const { prefixes } = await load([], { exclude: ["plain", "prod"] }).catch((error) => error);
  expect(prefixes).toEqual([url, url.replace("team/lib", "theme")]);
});

test.each([
  "ssh://elsewhere%2F@127.0.0.1/team/a",
  "git@127.0.0.1:../team/a",
  "-oProxyCommand=x@127.0.0.1:team/a",
  "ext::x",
  "git://127.0.0.1/team/a",
])("git is not given %s, which it would not read as the check does", async (url) => {
  const permit = new Permit({ roots: [], remotes: ["ssh://127.0.0.1/team"], credentials: {} });
  await expect(permit.repository(url)).rejects.toMatchObject({ code: "invalid" });
});

test("a range takes the highest tag, and in an outage the last answer stands", async () => {
  const { first, server, credentials, url } = await setUp();
  const fetcher = fetcherForTest({ remotes: [url], credentials });
  const get = (wanted) => fetcher.visit({}, (visit) => visit.repository({ url, ...wanted }));
  expect(await get({ semver: "1.x" })).toMatchObject({ commit: first, ref: "refs/tags/v1.0.0" });
  await expect(get({ ref: "gone" })).rejects.toMatchObject({ code: "not-found" });
  await expect(get({ ref: "--upload-pack=x" })).rejects.toMatchObject({ code: "invalid" });
  server.close();
  expect((await get({ semver: "1.x" })).commit).toBe(first);
  await expect(get({ ref: "main" })).rejects.toMatchObject({ code: "unreachable" });
});
