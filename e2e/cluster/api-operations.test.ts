import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createClient } from "../../lib/api/client";
import { OPERATIONS } from "../../lib/api/operations";
import { MIB } from "../../lib/manifest/limits/limits";
import { startServe } from "../support/driftgate";
import { openEvents, signIn } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
let server, api;
beforeAll(async () => {
  server = await startServe({ kubeconfig: cluster.kubeconfig });
  api = server.api;
});
afterAll(() => server?.stop());

const configMap = (name, data = { colour: "blue" }) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name },
  data,
});
const within = (namespace, object) => ({ ...object, metadata: { ...object.metadata, namespace } });

/** A new source with a namespace of the same name, which already holds `live`. */
async function sourceOf(desired, live = []) {
  const source = await cluster.namespace("api");
  for (const object of live) await cluster.admin.apply(within(source, object), { manager: "kubectl" });
  await api.push(source, desired, { namespace: source });
  return source;
}

test("the typed client takes a source through its life, and every answer is as the table says", async () => {
  const client = createClient(server);
  async function call(route, input) {
    const answer = await client(route, input);
    expect(OPERATIONS[route].response?.parse(answer), route).toEqual(answer);
    return answer;
  }
  const name = await cluster.namespace("api");
  const params = { name };

  await call("PUT /sources/{name}", { params, body: { type: "push", namespace: name } });
  const pushed = await call("PUT /sources/{name}/manifests", { params, body: JSON.stringify(configMap("a")) });
  expect(pushed).toMatchObject({ url: `${server.url}/revisions/${pushed.revisionId}`, counts: { create: 1 } });
  expect(await call("POST /sources/{name}/refresh", { params })).toMatchObject({ revisionId: pushed.revisionId });
  expect((await call("GET /sources")).items).toContainEqual(await call("GET /sources/{name}", { params }));
  expect((await call("GET /overview")).states.pending).toBeGreaterThan(0);

  const [row] = (await call("GET /objects", { query: { source: name } })).items;
  expect((await call("GET /objects/{id}", { params: { id: row.id } })).plan.verdict).toBe("create");
  const [{ id, digest }] = (await call("GET /reconciliations", { query: { source: name, state: ["pending"] } })).items;
  const decision = { params: { id }, body: { digest, comment: "Not yet" } };
  expect((await call("POST /reconciliations/{id}/reject", decision)).state).toBe("rejected");
  expect((await call("POST /reconciliations/{id}/reopen", decision)).decisions).toMatchObject([
    { by: "admin", decision: "reject", comment: "Not yet" },
    { decision: "reopen" },
  ]);

  await call("DELETE /sources/{name}", { params });
  await expect(call("GET /sources/{name}", { params })).rejects.toMatchObject({ problem: { code: "not-found" } });
  expect((await call("GET /reconciliations/{id}", { params: { id } })).state).toBe("withdrawn");
  expect(await cluster.audit.writes({ namespace: name, resource: "configmaps", user: "driftgate" })).toEqual([]);
});

describe("lists", () => {
  let source;
  beforeAll(async () => {
    const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot" } };
    const desired = [configMap("same"), configMap("changed"), configMap("new"), configMap("newer"), account];
    source = await sourceOf(desired, [configMap("same"), configMap("changed", { colour: "red" })]);
  });
  const names = async (query) =>
    (await api.get(`/objects?source=${source}&${query}`)).items.map(({ name }) => name).sort();

  test.each(["objects", "reconciliations"])("%s come in pages, each once", async (list) => {
    const path = `/${list}?source=${source}`;
    let page = await api.get(`${path}&limit=2`);
    const items = [...page.items];
    expect(items).toHaveLength(2);
    while (page.nextCursor !== null) {
      page = await api.get(`${path}&limit=2&cursor=${encodeURIComponent(page.nextCursor)}`);
      items.push(...page.items);
    }
    expect(items).toEqual((await api.get(path)).items);
  });

  test.each([
    ["verdict=update&verdict=in-sync", ["changed", "same"]],
    ["kind=ServiceAccount&group=", ["robot"]],
    ["group=apps", []],
    ["name=new", ["new"]],
    ["name=", []],
    ["q=new", ["new", "newer"]],
    ["q=%25", []],
  ])("?%s finds %j", async (query, expected) => expect(await names(query)).toEqual(expected));

  test.each(["namepsace=shop", "limit=0", "verdict=changed", "cursor=made-up"])("?%s is refused", async (query) => {
    const { body } = await api.request("GET", `/reconciliations?${query}`);
    expect(body).toMatchObject({ status: 400, detail: expect.stringContaining(query.split("=")[0]) });
  });
});

test("manifests that cannot be read are refused by document and line, and change nothing", async () => {
  const source = await sourceOf([configMap("kept")]);
  const before = await api.get(`/objects?source=${source}`);
  const good = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n";

  for (const bad of ["kind: a: b\n", "apiVersion: v1\nkind: ConfigMap\n", good]) {
    const { body } = await api.request("PUT", `/sources/${source}/manifests`, good + bad);
    expect(body).toMatchObject({ status: 400, code: "invalid-manifest" });
    expect(body.detail).toMatch(/document 2, line 5/);
  }
  expect(await api.get(`/objects?source=${source}`)).toEqual(before);
});

describe("a body past its limit is refused while it is still being sent", () => {
  async function answerTo(path, headers, sent) {
    const authorization = `Bearer ${server.token}`;
    const upload = request(`${server.url}/api/v1${path}`, { method: "PUT", headers: { authorization, ...headers } });
    upload.write(sent);
    const [response] = await once(upload, "response");
    return json(response).finally(() => upload.destroy());
  }

  test("by its declared length", async () => {
    const answer = await answerTo("/sources/big/manifests", { "content-length": 128 * MIB + 1 }, "kind: ");
    expect(answer).toMatchObject({ status: 413, detail: expect.stringContaining("128 MiB") });
  });

  test("and a client that reads only after sending everything hears so too", async () => {
    const headers = { authorization: `Bearer ${server.token}`, "transfer-encoding": "chunked" };
    const upload = request(`${server.url}/api/v1/sources/big`, { method: "PUT", headers });
    const [[response]] = await Promise.all([
      once(upload, "response"),
      once(upload.end(Buffer.alloc(32 * MIB)), "finish"),
    ]);
    expect(await json(response)).toMatchObject({ status: 413 });
  });

  test("by counting", async () => {
    expect(await answerTo("/sources/big", {}, Buffer.alloc(MIB + 1, " "))).toMatchObject({ status: 413 });
  });
});

test("a request that offers an upgrade to HTTP/2 is answered like any other", async () => {
  const asked = request(`${server.url}/healthz`, { headers: { connection: "Upgrade", upgrade: "h2c" } });
  const [response] = await once(asked.end(), "response");
  expect(await json(response)).toEqual({ status: "ok" });
});

test("a large body arrives whole", async () => {
  const source = await sourceOf(`# ${"padding ".repeat(2 * MIB)}\n---\n${JSON.stringify(configMap("last"))}`);
  expect((await api.object({ source })).name).toBe("last");
});

test("a change in the cluster is an event, and makes an approval of the old plan stale", async () => {
  const source = await sourceOf([configMap("a")], [configMap("a", { colour: "red" })]);
  const old = await api.reconciliation({ source });
  const events = await openEvents(server, await signIn(server));
  events.topics.clear();

  await cluster.admin.patch(within(source, configMap("a")), "merge", { data: { colour: "green" } });
  await events.heard("reconciliations");
  await until("a new plan", async () => (await api.object({ source })).reconciliationId !== old.id);

  const { body } = await api.request("POST", `/reconciliations/${old.id}/approve`, { digest: old.digest });
  const successor = await api.reconciliation({ source });
  expect(body).toMatchObject({ status: 409, code: "stale-digest", successorId: successor.id });
  expect(await cluster.audit.writes({ namespace: source, user: "driftgate" })).toEqual([]);
});

test("a batch has an outcome for each item, and writes only the good ones", async () => {
  const frozen = (colour) => ({ ...configMap("frozen", { colour }), immutable: true });
  const source = await sourceOf([configMap("good"), configMap("stale"), frozen("blue")], [frozen("red")]);
  const [good, stale, recreate] = await Promise.all(
    ["good", "stale", "frozen"].map((name) => api.reconciliation({ source, name })),
  );

  const { items } = await api.call("POST", "/reconciliations/approve", {
    items: [
      { id: stale.id, digest: good.digest },
      { id: good.id, digest: good.digest },
      { id: recreate.id, digest: recreate.digest },
      { id: "missing", digest: good.digest },
    ],
  });

  expect(items).toMatchObject([
    { id: stale.id, problem: { code: "stale-digest" } },
    { id: good.id, state: "approved" },
    { id: recreate.id, problem: { code: "confirmation-required" } },
    { id: "missing", problem: { code: "not-found" } },
  ]);
  await until("the write", async () => (await api.get(`/reconciliations/${good.id}`)).state === "applied");
  expect(await cluster.audit.writes({ namespace: source, user: "driftgate" })).toMatchObject([
    { verb: "create", name: "good" },
  ]);
});

test("a Secret's values are in no answer, page, event or log", async () => {
  const values = ["old-canary-value", "new-canary-value", "bad-canary-value"];
  const secret = (password) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "db", annotations: { "driftgate.io/note": `Rotated to ${password}` } },
    stringData: { password },
  });
  const session = await signIn(server);
  const events = await openEvents(server, session);
  const source = await cluster.namespace("api");
  await cluster.kubectl(["apply", "-n", source, "-f", "-"], JSON.stringify(secret(values[0])));
  const answers = [await api.push(source, [secret(values[1])], { namespace: source })];

  const review = await api.reconciliation({ source });
  expect(review.plan.desired.data.password).toBe("<masked, changed>");
  for (const path of ["/", "/objects", `/objects/${review.object.id}`, `/reconciliations/${review.id}`]) {
    const page = await fetch(server.url + path, { headers: session });
    expect(page.status).toBe(200);
    answers.push(await page.text());
  }
  answers.push(review, await api.get(`/reconciliations?source=${source}`), await api.approve(review));
  answers.push(
    await api.request("PUT", `/sources/${source}/manifests`, `kind: Secret\nstringData: {a: ${values[2]}: [`),
  );
  await api.push(source, [{ ...secret(values[1]), data: { other: values[2] } }], { namespace: source });
  answers.push(await api.object({ source }));
  answers.push(await api.get(`/revisions/${review.object.revisionId}`), await api.get(`/history?source=${source}`));

  expect((await cluster.admin.get(within(source, secret()))).data.password).toBe(btoa(values[1]));
  expect(server.output()).toContain("data.password");
  const everything = JSON.stringify(answers) + events.text() + server.output();
  for (const value of [...values, ...values.map(btoa), server.token]) expect(everything).not.toContain(value);
});
