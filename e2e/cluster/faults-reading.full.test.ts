import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { inNamespace, widget, widgetCrd } from "../support/engine";
import { EVERYTHING, serveBehindProxy } from "../support/fault-scene";
import { answerStatus } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin } = cluster;
let gate;
beforeAll(async () => void (gate = await serveBehindProxy(cluster)));
afterAll(() => gate?.stop());

const UNFOLLOWED = /^Changes to ConfigMap and Secret objects cannot be followed/;

test("watches drop, and are slow to open again", async () => {
  const scene = await gate.scene();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  gate.proxy.setFault(({ url }) => url.includes("watch=true") && released);
  gate.proxy.dropWatches(scene.namespace);
  await scene.change();
  await gate.untilStale(UNFOLLOWED);
  release(false);
  await scene.expectRecovered();
});

test("watches answer 410, as an event and then as a status", async () => {
  const scene = await gate.scene();
  const held = gate.proxy.holdWatches(scene.namespace);
  await scene.change();
  gate.proxy.setFault(({ url }, response) => url.includes("watch=true") && answerStatus(response, 410, "too old"));
  const event = { type: "ERROR", object: { kind: "Status", code: 410, reason: "Expired", message: "too old" } };
  for (const { response } of held) response.end(`${JSON.stringify(event)}\n`);
  await gate.untilStale(UNFOLLOWED);
  gate.proxy.setFault(null);
  await scene.expectRecovered();
});

test.each([
  [429, "everything", "/", /answers HTTP 429/],
  [500, "everything", "/", /answers HTTP 500/],
  [500, "objects alone, as when etcd is down", "/namespaces/", UNFOLLOWED],
  [404, "objects alone, as from a proxy that has lost its way", "/namespaces/", UNFOLLOWED],
])("a burst of %i for %s", async (code, _, part, notice) => {
  const scene = await gate.scene();
  const headers = code === 429 ? { "retry-after": "1" } : {};
  gate.proxy.setFault(({ url }, response) => url.includes(part) && response.writeHead(code, headers).end());
  gate.proxy.dropWatches();
  await scene.change();
  await gate.untilStale(notice);
  await until("the object to be unknown", async () => (await scene.object("steady")).verdict === "unknown");
  gate.proxy.setFault(null);
  await scene.expectRecovered();
});

test("a token ends, and a new one is written to the kubeconfig", async () => {
  const scene = await gate.scene();
  await admin.delete(gate.login.secret);
  // The server remembers a good token for ten seconds, and checks a watch's only as it opens.
  await until("the token to be refused", async () => {
    await gate.api.call("POST", `/sources/${scene.namespace}/refresh`);
    return gate.problem();
  });
  gate.proxy.dropWatches();
  await scene.change();
  await gate.untilStale(/does not accept the credentials/);
  await gate.signIn();
  await scene.expectRecovered();
});

test("RBAC is revoked, and restored", async () => {
  const scene = await gate.scene();
  await admin.patch(gate.user.role, "merge", { rules: [] });
  await until("the object to be forbidden", async () => {
    gate.proxy.dropWatches();
    return (await scene.object("steady")).summary.includes("forbidden");
  });
  await scene.change();
  await gate.untilStale(UNFOLLOWED);
  await admin.patch(gate.user.role, "merge", { rules: EVERYTHING });
  await scene.expectRecovered();
  await until("polling to give way to watches", () => gate.proxy.watching(scene.namespace) === 2);
});

test.each([
  ["while nobody has decided", false],
  ["after the approval, unseen by any watch", true],
])("an object is deleted and recreated %s", async (_, approves) => {
  const scene = await gate.scene();
  const review = await gate.api.reconciliation({ source: scene.namespace, name: "waiting" });
  if (approves) gate.proxy.holdWatches(scene.namespace);
  await admin.delete(scene.map("waiting"));
  await scene.put(scene.map("waiting", "old"));
  if (approves) await gate.api.approve(review);

  const path = `/reconciliations/${review.id}`;
  await until("the review to be superseded", async () => (await gate.api.get(path)).state === "superseded");
  expect((await gate.api.request("POST", `${path}/approve`, { digest: review.digest })).status).toBe(409);
  const steady = { edited: "in-sync", deleted: "in-sync", steady: "in-sync", secret: "in-sync" };
  await scene.expectFresh({ ...steady, mended: "update", added: "create", waiting: "update" });
  expect(await gate.api.reconciliation({ source: scene.namespace, name: "waiting" })).toMatchObject({
    state: "pending",
  });
  expect(await cluster.audit.writes({ namespace: scene.namespace, user: gate.user.user })).toEqual([]);
});

describe("a CRD", () => {
  async function widgets() {
    const namespace = await cluster.namespace();
    const group = `${namespace}.example.com`;
    const properties = { size: { type: "integer" } };
    const crd = widgetCrd(group, "Namespaced", { type: "object", properties });
    await cluster.installCrd(crd);
    onTestFinished(() => admin.delete(crd));
    const sized = (name, size) => inNamespace(namespace, widget(group, name, { size }));
    const put = (object) => admin.apply(object, { manager: "kubectl" });
    await Promise.all([sized("steady", 1), sized("waiting", 1)].map(put));
    const source = await gate.source(namespace, [sized("steady", 1), sized("waiting", 20)]);
    const review = await gate.api.reconciliation({ source: namespace, name: "waiting" });
    const stateOfReview = async () => (await gate.api.get(`/reconciliations/${review.id}`)).state;
    return { ...source, namespace, crd, properties, sized, put, stateOfReview };
  }

  test("is deleted, and comes back", async () => {
    const { crd, sized, put, object, expectFresh, stateOfReview } = await widgets();
    await admin.delete(crd);
    await expectFresh({ steady: "unknown", waiting: "unknown" });
    expect((await object("steady")).summary).toContain("Install its CRD");
    await cluster.installCrd(crd);
    await put(sized("waiting", 1));
    await expectFresh({ steady: "create", waiting: "update" });
    expect(await stateOfReview()).toBe("superseded");
  });

  test("gains a default and a limit, which change its objects without an event", async () => {
    const { namespace, crd, properties, object, expectFresh } = await widgets();
    // The server ends these watches some seconds later, and may then let them go on from where they were.
    gate.proxy.holdWatches(namespace);
    Object.assign(properties, { size: { type: "integer", maximum: 10 }, colour: { type: "string", default: "red" } });
    await admin.apply(crd);
    await expect.poll(async () => JSON.stringify((await object("steady")).plan), { timeout: 30_000 }).toContain("red");
    await expectFresh({ steady: "in-sync", waiting: "invalid" });
  });

  test("stops serving the version in use, and serves it again", async () => {
    const { namespace, crd, sized, put, object, expectFresh } = await widgets();
    const [v1] = crd.spec.versions;
    const serving = (served) => {
      const versions = [
        { ...v1, served, storage: false },
        { ...v1, name: "v2" },
      ];
      return cluster.installCrd({ ...crd, spec: { ...crd.spec, versions } });
    };
    await serving(false);
    await expectFresh({ steady: "invalid", waiting: "invalid" });
    expect((await object("steady")).summary).toContain(`${crd.spec.group}/v2`);
    await put({ ...sized("steady", 2), apiVersion: `${crd.spec.group}/v2` });
    await serving(true);
    await expectFresh({ steady: "update", waiting: "update" });
    const { items } = await gate.api.get(`/reconciliations?source=${namespace}&state=superseded`);
    expect(items.map(({ verdict }) => verdict)).not.toContain("create");
  });
});
