import { describe, expect, onTestFinished, test } from "vitest";
import { refOf } from "../../lib/manifest/identity";
import { configMap, connect, untilSeen, widgetCrd } from "../support/connection";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin } = cluster;
const ignore = () => {};
const json = (response, body, code = 200) => response.writeHead(code).end(JSON.stringify(body));
const isList = (url) => url.includes("configmaps?limit");
const isWatch = (url) => url.includes("configmaps?watch");

async function setUp(watchSeconds?: number) {
  const [namespace, proxy] = await Promise.all([cluster.namespace(), faultyProxy(cluster.kubeconfig)]);
  const object = await admin.create(configMap(namespace, "web"));
  const connection = connect(proxy.kubeconfigFor(), watchSeconds);
  await connection.resolve(object);
  const ref = refOf(object);
  return { namespace, proxy, object, ref, connection, track: () => connection.track(ref, ignore) };
}

describe("an object is not taken for missing", () => {
  const noPath = { kind: "Status", code: 404, reason: "NotFound", details: {} };
  test.each([
    ["a proxy's 404", (response) => response.writeHead(404).end("default backend")],
    [
      "a 404 for the path",
      (r) => json(r, { ...noPath, message: "the server could not find the requested resource" }, 404),
    ],
    ["a 200 that is neither object nor list", (response) => json(response, { ok: true })],
  ])("on %s", async (_, answer) => {
    const { proxy, connection, ref, track } = await setUp();
    proxy.setFault(({ url }, response) => url.includes("configmaps") && answer(response));
    expect((await connection.read(ref)).kind).toBe("failed");
    const tracking = track();
    expect((await tracking.current()).kind).toBe("failed");
    proxy.setFault(null);
    await untilSeen(tracking, "first");
  });

  test("on an empty page that is not the last", async () => {
    const { proxy, object, track } = await setUp();
    const { resourceVersion } = object.metadata;
    proxy.setFault(({ url }, response) => {
      if (!isList(url)) return false;
      return url.includes("continue=next")
        ? json(response, { metadata: { resourceVersion }, items: [object] })
        : json(response, { metadata: { resourceVersion, continue: "next" }, items: null });
    });
    expect((await track().current()).kind).toBe("found");
  });

  test("once its version is no longer served, though discovery has not been read since", async () => {
    const { namespace, proxy, connection } = await setUp();
    const { crd, type } = widgetCrd();
    await cluster.installCrd(crd);
    onTestFinished(() => admin.delete(crd));
    const ref = refOf(await admin.create({ ...configMap(namespace, "web"), ...type }));
    proxy.setFault(({ url }, response) => url.includes("customresourcedef") && answerStatus(response, 403, "no"));
    proxy.dropWatches();
    await connection.reloadCatalog();
    const [v1] = crd.spec.versions;
    crd.spec.versions = [
      { ...v1, served: false, storage: false },
      { ...v1, name: "v2" },
    ];
    await cluster.installCrd(crd);
    expect(await connection.read(ref)).toEqual({ kind: "failed", message: expect.stringContaining("/v2") });
  });
});

describe("discovery", () => {
  const groups = (items) => ({ kind: "APIGroupDiscoveryList", items });
  const DEPLOYMENT = { apiVersion: "apps/v1", kind: "Deployment" };

  test("of a server that is not ready takes no kind and no schema away", async () => {
    const { proxy, connection } = await setUp();
    const before = await connection.resolve(DEPLOYMENT);
    proxy.setFault(({ url }, response) => {
      if (url === "/readyz") return response.writeHead(500).end("[-]poststarthook/crd-informer-synced failed");
      return (
        (url === "/apis" && json(response, groups([]))) || (url === "/openapi/v3" && json(response, { paths: {} }))
      );
    });
    await connection.reloadCatalog();
    expect((await connection.resolve(DEPLOYMENT)).openApi).toBe(before.openApi);
    expect((await connection.resolve(widgetCrd().type)).message).toContain("not ready");
  });

  test("with a stale version calls no kind of that group unserved", async () => {
    const { proxy, connection } = await setUp();
    const stale = { metadata: { name: "shop.example.com" }, versions: [{ version: "v2", freshness: "Stale" }] };
    proxy.setFault(({ url }, response) => url === "/apis" && json(response, groups([stale])));
    const ref = { apiVersion: "shop.example.com/v1", kind: "Order", namespace: null, name: "a" };
    expect((await connection.read(ref)).message).toContain("shop.example.com/v2 is not available");
  });
});

describe("a watch", () => {
  test("is renewed from its last bookmark, with no other request", async () => {
    const { namespace, proxy, track } = await setUp(2);
    await untilSeen(track(), "first");
    const { resourceVersion } = (await admin.create(configMap(namespace, "other"))).metadata;
    const bookmark = { type: "BOOKMARK", object: { kind: "ConfigMap", metadata: { resourceVersion } } };
    let faked = false;
    proxy.setFault(({ url }, response) => {
      if (!isWatch(url) || faked) return false;
      response.write(`${JSON.stringify(bookmark)}\n`);
      proxy.requests.length = 0;
      return (faked = true) && setTimeout(() => response.end(), 2000);
    });
    const next = await until(
      "the renewal",
      () => faked && proxy.requests.find(({ url }) => url.includes("configmaps")),
    );
    expect(next.url).toMatch(new RegExp(`watch=true.*resourceVersion=${resourceVersion}\\b`));
  });

  test.each([
    ["an event without metadata", { type: "MODIFIED", object: {} }],
    [
      "an ERROR for too large a version",
      { type: "ERROR", object: { kind: "Status", code: 504, message: "Too large" } },
    ],
  ])("that sends %s is followed by a list", async (_, event) => {
    const { namespace, proxy, track } = await setUp();
    const tracking = track();
    await untilSeen(tracking, "first");
    await until("the watch", () => proxy.watching("configmaps"));
    const [{ response }] = proxy.holdWatches("configmaps");
    await admin.apply(configMap(namespace, "web", "second"));
    proxy.requests.length = 0;
    response.write(`${JSON.stringify(event)}\n`);
    await untilSeen(tracking, "second");
    expect(proxy.requests.some(({ url }) => isList(url))).toBe(true);
  });

  test("gives way to polling where lists have no version", async () => {
    const { namespace, proxy, object, track } = await setUp();
    proxy.setFault(({ url }, response) => isList(url) && json(response, { metadata: {}, items: [object] }));
    const tracking = track();
    await untilSeen(tracking, "first");
    await admin.apply(configMap(namespace, "web", "second"));
    await untilSeen(tracking, "second");
    expect(proxy.requests.filter(({ url }) => isWatch(url))).toEqual([]);
  });
});

describe("a server under load", () => {
  const throttled = { kind: "Status", code: 429, details: { retryAfterSeconds: 2 } };
  test.each([
    ["in seconds", (response) => answerStatus(response, 429, "later", { "retry-after": "2" })],
    ["by a date", (r) => answerStatus(r, 429, "later", { "retry-after": new Date(Date.now() + 3000).toUTCString() })],
    ["in the Status", (response) => json(response, throttled, 429)],
    ["with a 503", (response) => answerStatus(response, 503, "later", { "retry-after": "2" })],
  ])("is left alone for as long as it asks %s", async (_, answer) => {
    const { proxy, connection, ref } = await setUp();
    const times = [];
    proxy.setFault(({ url }, response) => url.endsWith("/web") && times.push(Date.now()) === 1 && answer(response));
    expect((await connection.read(ref)).kind).toBe("found");
    expect(times).toHaveLength(2);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(1990);
  });

  test("that asks for minutes gets no request at all, and is a problem", async () => {
    const { namespace, proxy, connection, ref } = await setUp();
    proxy.setFault(
      ({ url }, response) => url.endsWith("/web") && answerStatus(response, 429, "quota", { "retry-after": "120" }),
    );
    expect(await connection.read(ref)).toEqual({ kind: "failed", message: "quota" });
    const other = configMap(namespace, "other");
    expect((await connection.read(refOf(other))).kind).toBe("failed");
    expect((await connection.create(other, { dryRun: false })).doubt.cause).toBe("outage");
    expect(proxy.requests.filter(({ url }) => url.includes("configmaps"))).toHaveLength(1);
    expect(connection.problem()).toContain("429");
  });

  test("has at most 32 requests waiting, watches that are opening included", async () => {
    const { namespace, proxy, connection } = await setUp();
    let [waiting, most] = [0, 0];
    proxy.setFault(async ({ url }) => {
      if (!url.includes(namespace)) return;
      most = Math.max(most, ++waiting);
      await new Promise((resolve) => setTimeout(resolve, url.includes("watch=") ? 500 : 50));
      waiting--;
    });
    const refs = Array.from({ length: 100 }, (_, n) => refOf(configMap(namespace, `map-${n}`)));
    const kinds = ["ConfigMap", "Secret", "Service", "Pod", "ServiceAccount", "LimitRange"];
    for (const kind of kinds) connection.track({ ...refs[0], kind }, ignore);
    await Promise.all(refs.map((ref) => connection.read(ref)));
    await until("the watches", () => connection.watches().open === kinds.length);
    expect(most).toBe(32);
  });
});
