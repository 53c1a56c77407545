import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { findBinaries } from "./binaries";

const PROGRAMS = ["etcd", "kube-apiserver", "kubectl"];
let dir, server, origin, release, answer, requested, said;

beforeEach(async () => {
  dir = temporaryFolder();
  release = pack(PROGRAMS);
  answer = (response) => response.end(release);
  [requested, said] = [[], []];
  server = createServer((request, response) => (requested.push(request.url), answer(response))).listen(0, "127.0.0.1");
  await once(server, "listening");
  origin = `http://127.0.0.1:${server.address().port}`;
});

afterEach(() => {
  server.close().closeAllConnections();
  removeFolder(dir);
});

function writePrograms(folder, names, script = "echo ran") {
  mkdirSync(folder, { recursive: true });
  for (const name of names) writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}

function pack(names) {
  rmSync(join(dir, "controller-tools"), { recursive: true, force: true });
  writePrograms(join(dir, "controller-tools/envtest"), names);
  return execFileSync("tar", ["-czf", "-", "-C", dir, "controller-tools"]);
}

function find(env = {}, options = {}) {
  return findBinaries({
    env: { XDG_CACHE_HOME: join(dir, "cache"), ...env },
    say: (line) => said.push(line),
    archive: { url: `${origin}/envtest.tar.gz`, sha512: createHash("sha512").update(release).digest("hex") },
    ...options,
  });
}

const cached = () => readdirSync(join(dir, "cache/driftgate"));

test("downloads the release once, and takes it from the cache afterwards", async () => {
  const bin = await find();
  expect(execFileSync(join(bin, "etcd"), { encoding: "utf8" })).toBe("ran\n");
  expect(await find()).toBe(bin);
  expect(requested).toHaveLength(1);
});

test.each([
  ["the wrong sum", /wrong sha512/, (response) => response.end("something else")],
  ["a missing file", /HTTP 404/, (response) => response.writeHead(404).end()],
  [
    "a download that is cut off",
    /Could not download/,
    (response) =>
      response
        .writeHead(200, { "content-length": release.length })
        .write(release.subarray(0, 50), () => response.destroy()),
  ],
])("%s leaves nothing in the cache, and the next try works", async (_, message, badAnswer) => {
  const goodAnswer = answer;
  answer = badAnswer;
  await expect(find()).rejects.toThrow(message);
  expect(cached()).toEqual([]);

  answer = goodAnswer;
  expect(readdirSync(await find())).toEqual(PROGRAMS);
});

test("a download that is given up leaves nothing in the cache", async () => {
  const stop = new AbortController();
  answer = () => stop.abort();
  await expect(find({}, { signal: stop.signal })).rejects.toThrow("aborted");
  expect(cached()).toEqual([]);
});

test("a release that lacks a program is not kept", async () => {
  release = pack(["etcd", "kubectl"]);
  await expect(find()).rejects.toThrow("lacks kube-apiserver");
  expect(cached()).toEqual([]);
});

test("a mirror is held to the pinned sum", async () => {
  await expect(find({ DRIFTGATE_ENVTEST_MIRROR: `${origin}/` }, { archive: undefined })).rejects.toThrow(
    "wrong sha512",
  );
  expect(requested).toEqual([expect.stringMatching(/^\/envtest-v[\d.]+-(linux|darwin)-(amd64|arm64)\.tar\.gz$/)]);
});

test("a cache that has lost a program is installed again", async () => {
  rmSync(join(await find(), "etcd"));
  expect(readdirSync(await find())).toEqual(PROGRAMS);
});

test("two installs at once both succeed", async () => {
  const [first, second] = await Promise.all([find(), find()]);
  expect(second).toBe(first);
  expect(readdirSync(first)).toEqual(PROGRAMS);
  expect(cached()).toHaveLength(1);
});

test("KUBEBUILDER_ASSETS comes first, and a wrong one is an error rather than a download", async () => {
  const assets = writePrograms(join(dir, "assets"), PROGRAMS);
  expect(await find({ KUBEBUILDER_ASSETS: assets })).toBe(assets);
  await expect(find({ KUBEBUILDER_ASSETS: dir })).rejects.toThrow("lacks etcd, kube-apiserver, kubectl");
  expect(requested).toEqual([]);
});

test("conda comes before the download, and is given conda-forge alone", async () => {
  const script = `echo "$@" >"$0.args"; mkdir -p "$5/bin"; cd "$5/bin"; touch ${PROGRAMS.join(" ")}`;
  const PATH = writePrograms(join(dir, "tools"), ["mamba"], script);
  expect(readdirSync(await find({ PATH }))).toEqual(PROGRAMS);
  expect(readFileSync(join(PATH, "mamba.args"), "utf8")).toContain("--override-channels --channel conda-forge ");
  expect(requested).toEqual([]);
});

test("a conda that fails is reported, and the download takes over", async () => {
  const PATH = writePrograms(
    join(dir, "tools"),
    ["conda"],
    'mkdir -p "$5/bin"; echo "nothing provides etcd" >&2; exit 1',
  );
  expect(readdirSync(await find({ PATH }))).toEqual(PROGRAMS);
  expect(said).toContain("conda failed: nothing provides etcd");
  expect(cached()).toHaveLength(1);
});
