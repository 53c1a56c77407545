import { beforeAll, afterAll, expect, test } from "vitest";
import { refOf } from "../../lib/manifest/identity";
import { connect, untilSeen, widgetCrd } from "../support/connection";
import { faultyProxy } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin } = cluster;
const { crd, type } = widgetCrd();
const CROWD = 1500;
const range = (count) => Array.from({ length: count }, (_, n) => n);
const widget = (namespace, n, value = "first") => ({
  ...type,
  metadata: { namespace, name: `w-${String(n).padStart(4, "0")}` },
  data: { value },
});
let crowded;
let quiet;

beforeAll(async () => {
  await cluster.installCrd(crd);
  [crowded, ...quiet] = await Promise.all(["a", ...Array(10).fill("b")].map((prefix) => cluster.namespace(prefix)));
  const all = [
    ...range(CROWD).map((n) => widget(crowded, n)),
    ...quiet.flatMap((ns) => range(5).map((n) => widget(ns, n))),
  ];
  for (let n = 0; n < all.length; n += 25) await Promise.all(all.slice(n, n + 25).map((each) => admin.create(each)));
});
afterAll(() => admin.delete(crd));

const last = (count) => range(count).map((n) => widget(crowded, CROWD - 1 - n));
const spread = (namespaces, each) => quiet.slice(0, namespaces).flatMap((ns) => range(each).map((n) => widget(ns, n)));

test.each([
  ["5 objects in a crowded namespace", () => last(5), { lists: 1, gets: 5 }],
  ["50 objects in a crowded namespace", () => last(50), { lists: 1, gets: 50 }],
  ["5 objects in 5 namespaces", () => spread(5, 1), { lists: 1, gets: 5 }],
  ["50 objects in 10 namespaces", () => spread(10, 5), { lists: 11, gets: 0 }],
  ["25 objects in 5 namespaces, and 5 in a crowded one", () => [...spread(5, 5), ...last(5)], { lists: 7, gets: 5 }],
])("%s cost no listing of the crowd, and one watch", async (_, objectsOf, expected) => {
  const objects = objectsOf();
  const { trackings, costs } = await track(objects);
  expect(costs()).toEqual({ ...expected, continued: 0, watches: 1 });

  const { namespace, name } = objects.at(-1).metadata;
  await admin.delete({ ...type, metadata: { namespace, name } });
  await untilSeen(trackings.at(-1), "missing");
  await admin.create(objects.at(-1));
  await untilSeen(trackings.at(-1), "first");
});

test("objects that are a fair share of their namespace are listed, 500 at a time", async () => {
  const { costs } = await track(last(300));
  expect(costs()).toEqual({ lists: 3, continued: 2, gets: 0, watches: 1 });
});

test("a list that was given up calls no object missing, but a GET does", async () => {
  const connection = connect(cluster.kubeconfig);
  const trackings = [widget(crowded, CROWD), ...last(5)].map((each) => connection.track(refOf(each), () => {}));
  const kinds = await Promise.all(trackings.map(async (each) => (await each.current()).kind));
  expect(kinds).toEqual(["missing", ...Array(5).fill("found")]);
});

async function track(objects) {
  const proxy = await faultyProxy(cluster.kubeconfig);
  const connection = connect(proxy.kubeconfigFor());
  const trackings = objects.map((object) => connection.track(refOf(object), () => {}));
  expect(await Promise.all(trackings.map((each) => each.current()))).toMatchObject(
    objects.map((object) => ({ object })),
  );
  await until("the watch", () => proxy.watching("/widgets"));
  const count = (pattern) => proxy.requests.filter(({ url }) => pattern.test(url)).length;
  const costs = () => ({
    lists: count(/\/widgets\?limit/),
    continued: count(/\/widgets\?.*continue=/),
    gets: count(/\/widgets\//),
    watches: count(/\/widgets\?watch/),
  });
  return { trackings, costs };
}
