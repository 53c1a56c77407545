import { describe, expect, test } from "vitest";
import { refOf } from "../../lib/manifest/identity";
import { configMap, connect, untilSeen, widgetCrd } from "../support/connection";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin } = cluster;
const ignore = () => {};

async function trackThroughProxy({ count = 1, watchSeconds = undefined } = {}) {
  const [namespace, proxy] = await Promise.all([cluster.namespace(), faultyProxy(cluster.kubeconfig)]);
  const objects = Array.from({ length: count }, (_, n) => configMap(namespace, `map-${n}`));
  for (let n = 0; n < count; n += 20) await Promise.all(objects.slice(n, n + 20).map((object) => admin.create(object)));
  const connection = connect(proxy.kubeconfigFor(), watchSeconds);
  const trackings = objects.map((object) => connection.track(refOf(object), ignore));
  await until("the watch", () => proxy.watching("configmaps"));

  const verbOf = (url) =>
    url.includes("watch=") ? "watch" : /limit=1\b/.test(url) ? "version" : url.includes("limit=") ? "list" : "get";
  return {
    namespace,
    proxy,
    connection,
    objects,
    trackings,
    tracking: trackings[0],
    edit: (value) => admin.apply(configMap(namespace, "map-0", value)),
    /** The reads since the last call. */
    reads: () =>
      proxy.requests
        .splice(0)
        .filter(({ url }) => url.includes("configmaps"))
        .map(({ url }) => verbOf(url)),
  };
}

test("follows an object from missing through changes to deleted", async () => {
  const object = configMap(await cluster.namespace(), "web");
  const heard = [];
  const tracking = connect(cluster.kubeconfig).track(refOf(object), async () =>
    heard.push((await tracking.current()).kind),
  );
  expect(await tracking.current()).toEqual({ kind: "missing" });
  await admin.create(object);
  await untilSeen(tracking, "first");
  await admin.patch(object, "merge", { data: { value: "second" } });
  await untilSeen(tracking, "second");
  await admin.delete(object);
  await untilSeen(tracking, "missing");
  expect(heard).toEqual(["missing", "found", "found", "missing"]);
});

test("many objects share one paginated list and one watch, which survive an expired continue token", async () => {
  const { namespace, proxy, connection, objects, trackings, reads } = await trackThroughProxy({ count: 510 });
  expect(await Promise.all(trackings.map((each) => each.current()))).toMatchObject(
    objects.map((object) => ({ object })),
  );
  expect(reads()).toEqual(["list", "list", "watch"]);

  const late = await admin.create(configMap(namespace, "late"));
  const lateTracking = connection.track(refOf(late), ignore);
  await untilSeen(lateTracking, "first");
  expect(reads()).toEqual(["get"]);

  const [{ response }] = proxy.holdWatches("configmaps");
  await admin.apply(configMap(namespace, "map-0", "unwatched"));
  await connection.reread(objects.map(refOf));
  expect((await trackings[0].current()).object.data.value).toBe("unwatched");
  expect(reads()).toEqual(["list", "list"]);

  await admin.delete(objects[99]);
  proxy.setFault(
    ({ url }, answer) => url.includes("continue=") && (proxy.setFault(null), answerStatus(answer, 410, "expired")),
  );
  response.end(`${JSON.stringify({ type: "ERROR", object: { kind: "Status", code: 410 } })}\n`);
  await untilSeen(trackings[99], "missing");
  await until("the new watch", () => proxy.watching("configmaps"));
  expect(reads()).toEqual(["list", "list", "list", "list", "watch"]);

  for (const tracking of [...trackings, lateTracking]) tracking.stop();
  await until("the watch to end", () => proxy.watching("configmaps") === 0);
});

describe("a watch", () => {
  test("that is dropped in the middle of an event goes on without reading its objects again", async () => {
    const { proxy, tracking, edit, reads } = await trackThroughProxy();
    reads();
    const [{ response }] = proxy.holdWatches("configmaps");
    await edit("second");
    response.write('{"type":"MODIFIED","obj', () => response.destroy());
    await untilSeen(tracking, "second");
    expect(reads()).toEqual(["version", "watch"]);
  });

  test("that freezes is replaced", async () => {
    const { proxy, tracking, edit } = await trackThroughProxy({ watchSeconds: 2 });
    expect(proxy.holdWatches("configmaps")).toHaveLength(1);
    await edit("second");
    await untilSeen(tracking, "second");
  });

  test("that lags undoes neither a write nor a delete", async () => {
    const { namespace, proxy, connection, objects, trackings, tracking, edit } = await trackThroughProxy({ count: 5 });
    const [{ release }] = proxy.holdWatches("configmaps");
    await edit("old");
    await admin.apply(configMap(namespace, "map-1", "old"));
    await connection.patch(refOf(objects[0]), [{ op: "replace", path: "/data/value", value: "new" }], {
      dryRun: false,
    });
    await connection.delete(refOf(objects[1]), { uid: (await admin.get(objects[1])).metadata.uid }, { dryRun: false });
    expect((await tracking.current()).object.data.value).toBe("new");
    expect(await trackings[1].current()).toEqual({ kind: "missing" });

    let changes = 0;
    for (const object of objects.slice(0, 2)) connection.track(refOf(object), () => changes++);
    await admin.apply(configMap(namespace, "map-2", "last"));
    release();
    await untilSeen(trackings[2], "last");
    expect(changes).toBe(0);
  });

  test("fails with the cause while the server is away, and catches up afterwards", async () => {
    const { proxy, connection, tracking, edit } = await trackThroughProxy();
    const health = [];
    connection.onChange((what) => what === "health" && health.push(connection.problem()));
    proxy.setFault((_, response) => response.destroy());
    for (const { response } of proxy.holdWatches("")) response.destroy();
    expect((await untilSeen(tracking, "failed")).message).toMatch(/Cannot use the API server at http:\/\/127.0.0.1/);

    await edit("second");
    proxy.setFault(null);
    await untilSeen(tracking, "second");
    expect([health[0], health.at(-1)]).toEqual([expect.stringContaining("Cannot use"), null]);
  });

  test("outlives the deletion of its CRD", async () => {
    const { crd, type } = widgetCrd();
    const widget = { ...configMap(await cluster.namespace(), "web"), ...type };
    const tracking = connect(cluster.kubeconfig).track(refOf(widget), ignore);
    for (const value of ["first", "second"]) {
      await untilSeen(tracking, "missing");
      await cluster.installCrd(crd);
      await admin.create({ ...widget, data: { value } });
      await untilSeen(tracking, value);
      await admin.delete(crd);
      await until("the CRD to go", async () => (await admin.get(crd)) === null);
    }
  });
});

describe("narrow rights", () => {
  const rule = (verbs, more = {}) => ({ apiGroups: [""], resources: ["configmaps"], verbs, ...more });
  const names = ["a", "b", "c", "d", "e"];

  test.each([
    ["one namespace", rule(["get", "list", "watch"])],
    ["some names", rule(["get", "list", "watch"], { resourceNames: names })],
    ["list and watch without get", rule(["list", "watch"])],
    ["get alone", rule(["get"])],
  ])("still keep objects current: %s", async (_, granted) => {
    const namespace = await cluster.namespace();
    const connection = connect((await cluster.restrictedUser([granted], namespace)).kubeconfig);
    const [tracking] = names.map((name) => connection.track(refOf(configMap(namespace, name)), ignore));
    const elsewhere = names.map((name) => connection.track(refOf(configMap(`other-${name}`, name)), ignore));

    expect(await tracking.current()).toEqual({ kind: "missing" });
    expect(await elsewhere[0].current()).toEqual({ kind: "failed", message: expect.stringContaining("forbidden") });
    await admin.create(configMap(namespace, "a"));
    await untilSeen(tracking, "first");
  });

  test("that are granted later end the failure", async () => {
    const object = await admin.create(configMap(await cluster.namespace(), "web"));
    const { kubeconfig, role } = await cluster.restrictedUser([rule(["create"])], object.metadata.namespace);
    const tracking = connect(kubeconfig).track(refOf(object), ignore);
    await untilSeen(tracking, "failed");
    await admin.patch(role, "merge", { rules: [rule(["get", "list", "watch"])] });
    await untilSeen(tracking, "first");
  });
});
