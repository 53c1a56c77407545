import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { apiClient } from "../support/api-client";
import { configMap, inNamespace } from "../support/engine";
import { openEvents } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";
import { startTeam } from "../support/team";

let cluster, server, shop, bank, ann, sam, tess, first, second;
const clusterRole = (name, namespace) => ({
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind: "ClusterRole",
  metadata: { name, namespace },
  rules: [],
});
const mixed = (value) => [
  inNamespace(shop, configMap("cart", { value })),
  inNamespace(bank, configMap("vault", { value })),
  inNamespace(bank, configMap("vault-broken", { value }, { misspelt: true })),
  clusterRole(`${bank}-vault`),
];
const statusOf = async (client, ...request) => (await client.request(...request)).status;
const expectNothingOfBank = (answer) => expect(JSON.stringify(answer)).not.toMatch(new RegExp(`vault|${bank}`));

beforeAll(async () => {
  cluster = sharedCluster();
  [shop, bank] = [await cluster.namespace("shop"), await cluster.namespace("bank")];
  const roles = [
    { role: "approver", groups: ["shop"], namespaces: [shop] },
    { role: "submitter", groups: ["shop-ci"], namespaces: [shop] },
    { role: "viewer", groups: ["everyone"] },
    { role: "admin", groups: ["tenant"], sources: ["tenant", "unborn"] },
    { role: "admin", groups: ["other-cluster"], clusters: ["other"] },
  ];
  server = await startTeam({ kubeconfig: cluster.kubeconfig, config: { roles } });
  ann = await server.person("ann", ["shop"]);
  sam = await server.person("sam", ["shop-ci"]);
  tess = await server.person("tess", ["tenant"]);
  const rules = [{ match: { namespace: bank, name: "vault" }, paths: ["data.other"], compare: "ignore" }];
  first = await server.api.push("mixed", mixed("1"), { rules });
  second = await server.api.push("mixed", mixed("2"), { rules });
  await server.api.push("vault-only", [configMap("vault-two", {})], { namespace: bank });
  await server.api.call("PUT", "/sources/shop", { type: "push", namespace: shop });
});
afterAll(() => server?.stop());

describe("someone limited to a namespace", () => {
  test("finds only its objects in lists, counts, search, history and sources", async () => {
    const paths = [
      "/objects",
      "/objects/facets",
      "/reconciliations",
      "/reconciliations/facets",
      "/history",
      "/revisions",
      "/sources",
      "/sources/mixed/rules",
    ];
    for (const path of paths) {
      expectNothingOfBank(await ann.api.get(path));
      expect(JSON.stringify(await server.api.get(path))).toContain(bank);
    }
    expect(await ann.api.get("/objects?limit=1")).toMatchObject({ items: [{ name: "cart" }], nextCursor: null });
    expect((await ann.api.get("/objects?q=vault")).items).toEqual([]);
    expect((await ann.api.get("/sources")).items).toMatchObject([
      { name: "mixed", counts: { create: 1, invalid: 0 } },
      { name: "shop" },
    ]);
    expect(await ann.api.get("/overview")).toMatchObject({
      verdicts: { create: 1, invalid: 0 },
      states: { pending: 1 },
    });
  });

  test("sees their part of a revision, current or past, and of its export", async () => {
    for (const { revisionId } of [first, second]) {
      const revision = await ann.api.get(`/revisions/${revisionId}`);
      expect(revision).toMatchObject({
        namespaces: [shop],
        counts: { create: 1, invalid: 0 },
        reconciliations: [{}],
        unplanned: [],
      });
      expectNothingOfBank([revision, await ann.api.get(`/revisions/${revisionId}/export?format=json`)]);
    }
  });

  test("shares no more than that, and nothing once the role is gone", async () => {
    const leaver = await server.person("leaver", ["shop"]);
    const { url } = await leaver.api.call("POST", "/shares", { revisionId: second.revisionId });
    const path = `/shared/${url.split("/").at(-1)}`;
    const shared = await server.api.get(path);
    expect(shared.revision.reconciliations).toMatchObject([{ object: { name: "cart" } }]);
    expectNothingOfBank(shared);
    const { id } = await server.api.reconciliation({ name: "vault" });
    expect(await statusOf(server.api, "GET", `${path}/reconciliations/${id}`)).toBe(404);
    expect(await statusOf(apiClient(server.url, path.slice("/shared/".length)), "GET", "/me")).toBe(401);

    await expect(server.person("leaver", [])).rejects.toThrow("no-role");
    expect(await statusOf(server.api, "GET", path)).toBe(404);
    expect([await statusOf(leaver.api, "GET", "/me"), await statusOf(leaver.session, "GET", "/me")]).toEqual([
      401, 401,
    ]);
  });

  test("decides only their part of a batch, and learns of the rest only what they may view", async () => {
    const rows = [
      await server.api.reconciliation({ name: "vault" }),
      await server.api.reconciliation({ name: "cart" }),
    ];
    const items = rows.map(({ id, digest }) => ({ id, digest }));
    const both = await server.person("both", ["shop", "everyone"]);
    expect((await ann.api.call("POST", "/reconciliations/reject", { items })).items).toMatchObject([
      { problem: { status: 404 } },
      { state: "rejected" },
    ]);
    expect((await both.session.call("POST", "/reconciliations/approve", { items })).items).toMatchObject([
      { problem: { status: 403 } },
      { problem: { status: 409 } },
    ]);
    expect(
      await statusOf(both.session, "POST", `/reconciliations/${items[0].id}/approve`, { digest: items[0].digest }),
    ).toBe(403);
    expect((await server.api.get(`/reconciliations/${items[0].id}`)).state).toBe("pending");
  });

  test("hears of no change outside it", async () => {
    const [events, everything] = [
      await openEvents(server, ann.headers),
      await openEvents(server, { authorization: `Bearer ${server.token}` }),
    ];
    events.topics.clear();
    everything.topics.clear();
    await server.api.call("POST", "/shares", {
      reconciliationId: (await server.api.reconciliation({ name: "vault" })).id,
    });
    await everything.heard("shares");
    await ann.api.call("POST", `/reconciliations/${(await ann.api.reconciliation({ name: "cart" })).id}/comments`, {
      comment: "Why?",
    });
    await events.heard("reconciliations");
    expect(events.topics).not.toContain("shares");
  });

  test("adds a rule only for it", async () => {
    const add = (match) =>
      statusOf(ann.api, "POST", "/sources/mixed/rules", {
        rule: { match, paths: ["data.x"], compare: "ignore" },
        reason: "Ours",
      });
    expect([
      await add({ namespace: shop }),
      await add({ namespace: bank }),
      await add({ namespace: "*" }),
      await add({}),
    ]).toEqual([200, 403, 403, 403]);
  });

  test.each([
    ["PUT", "manifests"],
    ["POST", "previews"],
  ])("cannot %s %s that reach outside it", async (method, part) => {
    const send = (source, object) => statusOf(sam.api, method, `/sources/${source}/${part}`, JSON.stringify(object));
    const unknown = { apiVersion: "later.example.com/v1", kind: "Later", metadata: { name: "x", namespace: shop } };
    for (const object of [inNamespace(bank, configMap("x", {})), clusterRole("x"), clusterRole("x", shop), unknown])
      expect(await send("shop", object)).toBe(403);
    expect(await send("mixed", inNamespace(shop, configMap("cart", {})))).toBe(403);
    expect(await send("vault-only", inNamespace(shop, configMap("x", {})))).toBe(404);
    expect(await send("shop", configMap("mine", {}))).toBe(200);
  });

  test("has a Secret compared in a preview only if they may write it", async () => {
    const secret = JSON.stringify({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "key" },
      stringData: { a: "guess" },
    });
    const verdictFor = async ({ api }) => {
      const { id } = await api.call("POST", "/sources/shop/previews", secret);
      return (await api.get(`/previews/${id}`)).objects.find(({ name }) => name === "key").verdict;
    };
    expect([await verdictFor(sam), await verdictFor(ann)]).toEqual(["create", "skipped"]);
  });
});

describe("a role limited to a source", () => {
  const theirs = (name = "vault-payroll") => inNamespace(bank, configMap(name, { note: "?" }));
  async function holderOf(source, role = "submitter") {
    const { token } = await server.api.call("POST", "/tokens", { name: source, role, sources: [source] });
    return apiClient(server.url, token);
  }
  beforeAll(() => cluster.admin.create(inNamespace(bank, configMap("vault-payroll", { note: "canary" }))));

  test.each([
    ["PUT", "manifests"],
    ["POST", "previews"],
  ])("can %s %s of its namespace and of what it holds, until confine says more", async (method, part) => {
    const source = `own-${part}`;
    const held = [theirs(`held-${part}`), clusterRole(`${bank}-${part}`)];
    await server.api.push(source, held, { namespace: shop });
    const api = await holderOf(source);
    const send = async (...objects) => {
      const items = [...held, ...objects];
      const answer = await api.request(method, `/sources/${source}/${part}`, { apiVersion: "v1", kind: "List", items });
      return answer.status;
    };
    const set = (settings) => server.api.call("PUT", `/sources/${source}`, { type: "push", ...settings });
    const unknown = { apiVersion: "later.example.com/v1", kind: "Later", metadata: { name: "x" } };

    expect(await send(configMap("mine", {}))).toEqual(200);
    for (const object of [theirs(), clusterRole("admin"), clusterRole("admin", shop), unknown])
      expect(await send(object)).toEqual(403);
    await set({});
    expect(await send(inNamespace(shop, configMap("other", {})))).toEqual(403);
    for (const confine of [{ namespaces: [shop, bank] }, { kinds: ["ConfigMap"] }, {}]) {
      await set({ confine });
      expect(await send(theirs(`new-${Object.keys(confine)}x`))).toEqual(200);
    }
    await server.api.call("DELETE", `/sources/${source}`);
  });

  test("cannot move the source to another namespace, or read a wider role's preview", async () => {
    await server.api.push("homely", [configMap("vault-payroll", {})], { namespace: shop });
    const api = await holderOf("homely", "admin");
    const moved = { type: "push", namespace: bank };
    expect(await statusOf(api, "PUT", "/sources/homely", moved)).toBe(403);
    expect(await statusOf(api, "POST", "/sources/homely/settings/preview", moved)).toBe(403);
    expect(await statusOf(api, "PUT", "/sources/homely", { ...moved, namespace: shop, confine: {} })).toBe(403);
    expect(await statusOf(api, "PUT", "/sources/homely", { ...moved, namespace: shop, prune: true })).toBe(200);

    const preview = await server.api.call("POST", "/sources/homely/previews", theirs());
    expect(JSON.stringify(preview)).toContain("canary");
    expect(await statusOf(api, "GET", `/previews/${preview.id}`)).toBe(404);
  });
});

test("someone limited to a namespace learns no other's name from a source's settings, page or messages", async () => {
  const rules = [{ match: { namespace: bank }, paths: ["data.other"], compare: "ignore" }];
  const serviceAccount = { namespace: bank, name: "default" };
  const sources = {
    wide: { namespace: bank, confine: { namespaces: [shop, bank] }, serviceAccount, rules },
    narrow: { namespace: bank, confine: { namespaces: [shop] }, serviceAccount, rules },
    elsewhere: { confine: { namespaces: [bank] } },
  };
  for (const [name, settings] of Object.entries(sources))
    await server.api.push(name, [inNamespace(shop, configMap(name, {}))], settings);
  expect((await server.api.object({ source: "wide" })).summary).toContain(bank);
  const requesters = [`system:serviceaccount:${bank}:deployer`];
  const gate = { type: "gate", mode: "hold", failurePolicy: "Fail", kinds: ["ConfigMap"], requesters };
  await server.api.call("PUT", "/sources/door", { ...gate, namespaces: [shop, bank] });

  const names = [...Object.keys(sources), "door"];
  const limits = { namespaces: [shop], sources: names };
  const { token } = await server.api.call("POST", "/tokens", { name: "one", role: "viewer", ...limits });
  const api = apiClient(server.url, token);
  const { items } = await api.get("/objects");
  expect(items).toHaveLength(3);
  const paths = items.flatMap(({ id, revisionId }) => [`/objects/${id}`, `/revisions/${revisionId}`]);
  for (const path of [...paths, "/sources", "/objects", "/history"]) expectNothingOfBank(await api.get(path));
  for (const name of names) {
    const page = await fetch(`${server.url}/sources/${name}`, { headers: { authorization: `Bearer ${token}` } });
    const text = await page.text();
    expect(text).toContain(`Source ${name}`);
    expect(text).not.toContain(bank);
  }
  expect(await api.get("/sources/wide")).toMatchObject({ confine: { namespaces: [shop] }, partial: true });
});

test("an admin of another cluster sees nothing of this one", async () => {
  const { api } = await server.person("otto", ["other-cluster"]);
  for (const path of ["/objects", "/reconciliations", "/history", "/revisions", "/sources", "/shares"])
    expect((await api.get(path)).items).toEqual([]);
  expect((await api.get("/overview")).clusters).toEqual([]);
  expect(await statusOf(api, "PUT", "/sources/mixed", { type: "push", cluster: "other" })).toBe(403);
});

test("an admin of one source tunes it, and cannot widen it", async () => {
  const settings = {
    type: "push",
    confine: { namespaces: [shop] },
    serviceAccount: { namespace: shop, name: "default" },
  };
  const { cluster: name } = await server.api.call("PUT", "/sources/tenant", settings);
  const put = (change, source = "tenant") =>
    statusOf(tess.api, "PUT", `/sources/${source}`, { ...settings, cluster: name, ...change });
  expect(await put({ adopt: ["helm"], prune: true, namespace: shop })).toBe(200);
  const widenings = [
    { confine: undefined },
    { confine: { namespaces: [shop, bank] } },
    { serviceAccount: undefined },
    { serviceAccount: { namespace: bank, name: "default" } },
    { cluster: "other" },
    { type: "directory", path: "." },
  ];
  for (const change of widenings) expect(await put(change), JSON.stringify(change)).toBe(403);
  expect([await put({}, "unborn"), await statusOf(tess.api, "DELETE", "/sources/tenant")]).toEqual([403, 403]);
});

test("someone limited to a source is not told which other source holds an object", async () => {
  const settings = { namespace: shop };
  const contested = configMap("contested", {});
  await cluster.admin.create(inNamespace(shop, contested));
  await server.api.push("tenant", [contested], settings);
  await server.api.push("vault-keeper", [contested], settings);
  const seen = async ({ api }) => {
    const { id, revisionId } = await api.object({ source: "tenant", name: "contested" });
    const preview = await api.call("POST", "/sources/tenant/previews", JSON.stringify(contested));
    const paths = [`/objects/${id}`, "/objects", `/revisions/${revisionId}`, `/previews/${preview.id}`];
    return [preview, ...(await Promise.all(paths.map((path) => api.get(path))))].map((each) => JSON.stringify(each));
  };

  await server.api.push("tenant", [], settings);
  const { revisionId } = await server.api.push("tenant", [contested], settings);
  for (const answer of await seen(server)) expect(answer).toContain('vault-keeper\\" already holds');
  for (const answer of await seen(tess)) {
    expect(answer).toContain("Another source already holds");
    expectNothingOfBank(answer);
  }
  await server.api.push("tenant", [], settings);
  for (const path of ["/history", `/revisions/${revisionId}`]) {
    expect(JSON.stringify(await server.api.get(path))).toContain('vault-keeper\\"');
    expect(JSON.stringify(await tess.api.get(path))).not.toContain("vault-keeper");
  }
});

test("a change of rules is put down to the person and the token", async () => {
  const rule = { paths: ["data.y"], compare: "ignore" };
  await tess.api.call("POST", "/sources/tenant/rules", { rule, reason: "Ours" });
  const { person } = await tess.api.get("/me");
  const { items } = await server.api.get(`/audit?type=rules-changed&who=${encodeURIComponent(person)}`);
  expect(items).toMatchObject([{ comment: "Ours", via: expect.stringContaining("token test") }]);
});

test("revoking a token ends its event stream", async () => {
  const { id, token } = await ann.session.call("POST", "/tokens", { name: "watcher", role: "viewer" });
  const events = await openEvents(server, { authorization: `Bearer ${token}` });
  await ann.session.call("DELETE", `/tokens/${id}`);
  await events.ended;
  expect(await statusOf(apiClient(server.url, token), "GET", "/me")).toBe(401);
});
