import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { fetcherForTest, loadSource } from "../../../e2e/support/fetching";
import { playedCluster } from "../../../e2e/support/played-cluster";
import { pathWithRenderers } from "../../../e2e/support/programs";
import { packedChart, redirectTo, serveCharts, serveFiles, sha256, tgz } from "../../../e2e/support/published";
import { writeFiles } from "../../../e2e/support/repository";
import { folderForTest } from "../../../e2e/support/test-folder";
import { Vault } from "../../store/vault";
import { renderFolder } from "../render/render";
import { DiskCache } from "./cache";

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

const dataOf = (manifests) => Object.fromEntries(manifests.map(({ object }) => [object.metadata.name, object.data]));
const chartFrom = (fetcher, url, more = {}, home = undefined) =>
  fetcher.visit({ home }, (visit) => visit.chart({ url, name: "shop", ...more }));

function umbrella(dependencies, more = {}) {
  const path = folderForTest();
  writeFiles(path, { "Chart.yaml": { apiVersion: "v2", name: "ours", version: "0.1.0", dependencies }, ...more });
  const load = (remotes) =>
    loadSource({ type: "directory", path }, { access: { remotes }, declared: true, cluster: playedCluster() });
  return { path, load };
}

function token(url, variable = "CHART_TOKEN") {
  vi.stubEnv(variable, `secret-of-${variable}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const login = `Basic ${btoa(`me:secret-of-${variable}`)}`;
  return { credential: { type: "token", url, username: "me", token: { env: variable } }, login };
}

test("a dependency is fetched, under each of its aliases, and Chart.lock decides its version", async () => {
  const { url } = await serveCharts({ shop: ["1.0.0", "1.1.0", "2.0.0"] });
  const shop = { name: "shop", repository: url };
  const dependencies = [
    { ...shop, version: "1.x" },
    { ...shop, version: "2.x", alias: "next" },
  ];
  const { path, load } = umbrella(dependencies, { "values.yaml": "shop: {size: large}" });
  const loaded = await load([url]);
  expect(dataOf(loaded.manifests)).toEqual({
    shop: { version: "1.1.0", size: "large" },
    next: { version: "2.0.0", size: "small" },
  });
  expect(loaded.pins.map(({ name, version }) => `${name} ${version}`)).toEqual(["shop 1.1.0", "shop 2.0.0"]);

  const lock = (...versions) =>
    writeFiles(path, { "Chart.lock": { dependencies: versions.map((version) => ({ ...shop, version })) } });
  lock("1.0.0", "2.0.0");
  expect(dataOf((await load([url])).manifests).shop.version).toBe("1.0.0");
  lock("1.0.0");
  await expect(load([url])).rejects.toThrow("Chart.lock does not fit Chart.yaml for shop");
});

test("a download goes through the environment's proxy", async () => {
  const served = createServer((_, response) => response.end("content"));
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const onward = connect(served.address().port, "127.0.0.1");
    for (const end of [socket, onward]) end.on("error", () => {});
    socket.pipe(onward).pipe(socket);
  });
  for (const server of [served, proxy]) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
  }
  // Go's rules spare `localhost` itself, but no name under it.
  const address = `http://files.localhost:${served.address().port}`;
  vi.stubEnv("HTTP_PROXY", `127.0.0.1:${proxy.address().port}`);
  for (const name of ["NO_PROXY", "no_proxy"]) vi.stubEnv(name, "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const fetcher = fetcherForTest({ remotes: [address] });
  expect(String(await fetcher.visit({}, (visit) => visit.file(`${address}/a.yaml`)))).toBe("content");
  expect(tunnels).toEqual([new URL(address).host]);
});

test("a chart of the first format has its requirements, and an unquoted 1.10 is not 1.1", async () => {
  const { url } = await serveCharts({ shop: ["1.1.0", "1.10.0"] });
  const { load } = umbrella([], {
    "Chart.yaml": { apiVersion: "v1", name: "ours", version: "0.1.0" },
    "requirements.yaml": `\ufeffdependencies:\r\n- {name: shop, version: 1.10, repository: "${url}/"}\r\n`,
  });
  expect((await load([url])).pins).toMatchObject([{ version: "1.10.0" }]);
});

test("addresses outside `remotes` are not called, and one error gives all the lines to add", async () => {
  const [one, two] = [await serveCharts({ a: ["1.0.0"] }), await serveCharts({ b: ["1.0.0"] })];
  const registry = `${one.origin.replace("http", "oci")}/team`;
  const { path, load } = umbrella(
    [one.url, two.url, registry].map((repository, n) => ({ name: "abc"[n], version: "1.0.0", repository })),
  );
  const lines = [one.url, two.url, registry].sort().map((each) => `\n  - ${each}`);
  await expect(load([`${one.origin}/chart`])).rejects.toThrow(`remotes:${lines.join("")}`);
  expect([...one.requests, ...two.requests]).toEqual([]);

  writeFiles(path, {
    "Chart.yaml": {
      apiVersion: "v2",
      name: "ours",
      version: "0.1.0",
      dependencies: [{ name: "a", version: "1.0.0", repository: one.url }],
    },
  });
  expect(Object.keys(dataOf(await renderFolder(path, { cluster: playedCluster() })))).toEqual(["a"]);
});

test("an index or a redirect cannot lead outside `remotes`, and a credential stays with its own address", async () => {
  const [charts, archive] = [await serveCharts(), packedChart("shop", "1.0.0")];
  const other = await serveFiles({ "/files/shop-1.0.0/a.tgz": archive });
  const there = `${other.url}/files/shop-1.0.0/a.tgz`;
  const { credential, login } = token(charts.url);
  const get = (...remotes) =>
    chartFrom(
      fetcherForTest({ remotes, credentials: { credential } }),
      charts.url,
      {},
      { url: charts.url, credential: "credential" },
    );

  charts.publish("shop", "1.0.0", { archive, url: there });
  await expect(get()).rejects.toMatchObject({ code: "not-allowed", prefixes: [`${other.url}/files/`] });
  charts.publish("shop", "1.0.0", { archive, url: "..%2fprivate/a.tgz" });
  await expect(get()).rejects.toMatchObject({ code: "not-allowed" });
  charts.publish("shop", "1.0.0", { archive });
  charts.paths["/charts/shop-1.0.0.tgz"] = redirectTo(`${there}?signature=hunter2`);
  await expect(get()).rejects.toMatchObject({ prefixes: [`${other.url}/`] });
  expect(other.requests).toEqual([]);

  expect((await get(other.url)).digest).toBe(`sha256:${sha256(archive)}`);
  expect(other.requests).toEqual([{ path: "/files/shop-1.0.0/a.tgz", authorization: undefined }]);
  expect(new Set(charts.requests.map(({ authorization }) => authorization))).toEqual(new Set([login]));
});

test.each([
  ["but it should have", { digest: "0".repeat(64) }],
  ["which lies outside it", { archive: packedChart("shop", "1.0.0", { "shop/../../x": "" }) }],
  ["which lies outside it", { archive: packedChart("shop", "1.0.0", { "/x": "" }) }],
  ["which is no plain file", { archive: packedChart("shop", "1.0.0", { "shop/x": { linkpath: "../.." } }) }],
  ["the limit of 128 MiB", { archive: Buffer.concat(Array(129).fill(gzipSync(Buffer.alloc(2 ** 20)))) }],
  ["is not a tar archive", { archive: gzipSync(packedChart("shop", "1.0.0")) }],
  ["is damaged", { archive: packedChart("shop", "1.0.0").subarray(0, 100) }],
  ["is not a tar archive", { archive: Buffer.from("<html>".repeat(200)) }],
  ["is not a tar archive", { archive: Buffer.of() }],
  ["has no Chart.yaml", { archive: tgz({ "shop/a": "" }) }],
])("an archive is refused with: %s", async (message, published) => {
  const charts = await serveCharts();
  charts.publish("shop", "1.0.0", published);
  const failure = await chartFrom(fetcherForTest({ remotes: [charts.url] }), charts.url).catch((error) => error);
  expect(failure).toMatchObject({ code: "invalid", message: expect.stringContaining(message) });
});

test("failures have codes", async () => {
  const charts = await serveCharts({ shop: ["1.0.0"] });
  const fetcher = fetcherForTest({ remotes: [charts.origin] });
  const codeOf = (...wanted) => chartFrom(fetcher, ...wanted).catch(({ code }) => code);
  charts.paths["/private/index.yaml"] = (_request, response) => response.writeHead(401).end();
  charts.paths["/busy/index.yaml"] = (_request, response) => response.writeHead(503).end();
  charts.paths["/page/index.yaml"] = "<html>: [";
  expect(await codeOf(charts.url, { name: "constructor" })).toBe("not-found");
  expect(await codeOf(charts.url, { version: "2.x" })).toBe("not-found");
  const codes = await Promise.all(
    ["none", "private", "busy", "page"].map((path) => codeOf(`${charts.origin}/${path}`)),
  );
  expect(codes).toEqual(["not-found", "denied", "unreachable", "invalid"]);
});

test("a newer match is noticed, an archive is downloaded once, and the cache serves an outage after a restart", async () => {
  const [charts, folder, warn] = [await serveCharts({ shop: ["1.0.0"] }), folderForTest(), vi.fn()];
  const start = (access = { remotes: [charts.url] }) =>
    fetcherForTest(access, { cache: new DiskCache(folder, new Vault("key"), { warn }), log: { warn } });
  const fetcher = start();
  const asked = await fetcher.visit(
    {},
    async (visit) => (await visit.chart({ url: charts.url, name: "shop" }), visit.asked),
  );
  const holds = () => fetcher.visit({}, (visit) => visit.confirms(asked));
  expect([await holds(), charts.downloads()]).toEqual([true, 1]);
  charts.publish("shop", "1.0.1");
  expect(await holds()).toBe(false);

  charts.close();
  expect((await chartFrom(start(), charts.url)).version).toBe("1.0.1");
  expect(warn).toHaveBeenCalledOnce();
  await expect(chartFrom(start({}), charts.url)).rejects.toMatchObject({ code: "not-allowed" });
  const withCredential = start({ remotes: [charts.url], credentials: { other: token(charts.url).credential } });
  await expect(chartFrom(withCredential, charts.url)).rejects.toMatchObject({ code: "unreachable" });
  for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), "latin1")).not.toContain("entries");
});

test("a full cache drops what has gone unused longest", async () => {
  const cache = new DiskCache(folderForTest(), new Vault("key"), console, 2500);
  const has = async (key) => (await cache.get(key)) !== undefined;
  for (const key of ["a", "b"]) await cache.put(key, Buffer.alloc(1000));
  vi.setSystemTime(Date.now() + 5000);
  await cache.get("a").finally(() => vi.useRealTimers());
  await cache.put("c", Buffer.alloc(1000));
  expect([await has("a"), await has("b"), await has("c")]).toEqual([true, false, true]);
});

test("a registry's digests are checked, and a token service on another host gets only its own credential", async () => {
  const archive = packedChart("shop", "1.0.0+a");
  const layer = {
    mediaType: "application/vnd.cncf.helm.chart.content.v1.tar+gzip",
    digest: `sha256:${sha256(archive)}`,
  };
  const manifest = JSON.stringify({ layers: [layer] });
  const tokens = await serveFiles({ "/token": JSON.stringify({ token: "pass" }) });
  const guarded = (body, headers) => (request, response) =>
    request.headers.authorization === "Bearer pass"
      ? response
          .writeHead(200, typeof headers === "function" ? headers(request) : headers)
          .end(typeof body === "function" ? body(request) : body)
      : response.writeHead(401, { "www-authenticate": `Bearer realm="${tokens.url}/token",service="it"` }).end();
  const isFirstPage = (request) => !request.url.includes("last=");
  const registry = await serveFiles({
    "/v2/team/shop/tags/list": guarded(
      (request) => JSON.stringify({ tags: isFirstPage(request) ? ["0.1.0"] : ["1.0.0_a"] }),
      (request) => (isFirstPage(request) ? { link: '</v2/team/shop/tags/list?last=0.1.0>; rel="next"' } : {}),
    ),
    "/v2/team/shop/manifests/1.0.0_a": guarded(manifest),
    [`/v2/team/shop/manifests/sha256:${sha256(manifest)}`]: guarded(manifest),
    [`/v2/team/shop/blobs/${layer.digest}`]: guarded(archive),
  });
  const url = `${registry.url.replace("http", "oci")}/team`;
  const [own, forTokens] = [token(url), token(tokens.url, "OTHER_TOKEN")];
  const get = (remotes, credentials) => chartFrom(fetcherForTest({ remotes, credentials }), url, { version: ">0.0.1" });

  await expect(get([url], {})).rejects.toMatchObject({ prefixes: [`${tokens.url}/token`] });
  const chart = await get([url, tokens.url], { own: own.credential });
  expect(chart).toMatchObject({ version: "1.0.0+a", digest: `sha256:${sha256(manifest)}` });
  registry.paths[`/v2/team/shop/blobs/${layer.digest}`] = guarded(packedChart("shop", "6.6.6"));
  await expect(get([url, tokens.url], { own: own.credential, other: forTokens.credential })).rejects.toThrow(
    "should have",
  );
  expect(tokens.requests.map(({ authorization }) => authorization)).toEqual([undefined, forTokens.login]);
});
