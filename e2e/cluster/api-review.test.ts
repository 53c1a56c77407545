import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { OPERATIONS } from "../../lib/api/operations";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { reviewedSource } from "../support/reviewed-source";
import { openEvents, signIn } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin } = cluster;
let server, api;
beforeAll(async () => {
  server = await startServe({ kubeconfig: cluster.kubeconfig });
  api = server.api;
});
afterAll(() => server?.stop());

const coloured = (name, colour, more = {}) => configMap(name, { colour, ...more });
const secret = (password) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { password } });

const sourceOf = (desired, live) => reviewedSource(cluster, api, desired, live);

/** An answer, once it is known to be as the contract says. */
function checked(route, answer) {
  expect(OPERATIONS[route].response.parse(answer)).toEqual(answer);
  return answer;
}
const revision = async (id) => checked("GET /revisions/{id}", await api.get(`/revisions/${id}`));
const history = async (query) => checked("GET /history", await api.get(`/history?${query}`)).items;
const rowsOf = async (id) =>
  (await revision(id)).reconciliations.map(({ object, state }) => `${object.name} ${state}`).sort();
const problem = async (...request) => (await api.request(...request)).body;

describe("a revision", () => {
  test("groups identical changes, and lists what could not be planned", async () => {
    const live = ["a", "b", "c"].map((name) => coloured(name, "red"));
    const desired = [
      coloured("a", "blue"),
      coloured("b", "blue"),
      coloured("c", "green"),
      configMap("bad", { "!": "" }),
    ];
    const { source, revisionId } = await sourceOf(desired, live);

    const shown = await revision(revisionId);
    expect(shown).toMatchObject({
      ...{ source, namespaces: [source], createdBy: "admin", current: true, currentId: revisionId },
      counts: { update: 3, invalid: 1 },
      unplanned: [{ name: "bad", verdict: "invalid" }],
    });
    const nameOf = (id) => shown.reconciliations.find((row) => row.id === id).object.name;
    expect(shown.groups.map((group) => group.reconciliationIds.map(nameOf)).sort()).toEqual([["a", "b"], ["c"]]);
  });

  test("keeps what it showed, hands on what is still open, and never offers a later revision's change", async () => {
    const names = ["applied", "waiting", "moved"];
    const first = await sourceOf(names.map((name) => coloured(name, "blue")));
    await api.approve(await first.open("applied"));
    const second = await first.push(names.map((name) => coloured(name, name === "moved" ? "green" : "blue")));

    expect(await rowsOf(first.revisionId)).toEqual(["applied applied", "moved superseded", "waiting pending"]);
    expect(await rowsOf(second.revisionId)).toEqual(["moved pending", "waiting pending"]);

    await api.approve(await first.open("waiting"));
    expect(await rowsOf(first.revisionId)).toContain("waiting applied");
    expect(await rowsOf(second.revisionId)).toContain("waiting applied");
    expect(checked("GET /revisions", await api.get(`/revisions?source=${first.source}`)).items).toMatchObject([
      { id: second.revisionId, current: true, counts: { create: 1 } },
      { id: first.revisionId, current: false, currentId: second.revisionId, counts: { create: 2 } },
    ]);

    await api.call("DELETE", `/sources/${first.source}`);
    expect(await revision(second.revisionId)).toMatchObject({ current: false, currentId: null, counts: { create: 1 } });
  });

  test("shows a successor in place of the plan that the cluster overtook", async () => {
    const { revisionId, open, edit } = await sourceOf([coloured("a", "blue")], [coloured("a", "red")]);
    const old = await open("a");
    await edit("a", { colour: "green" });
    await until("a successor", async () => (await open("a")).id !== old.id);
    expect((await revision(revisionId)).reconciliations).toMatchObject([{ id: (await open("a")).id }]);
  });

  test("takes on an open change when the manifest moves and the patch does not", async () => {
    const { push, open } = await sourceOf([coloured("a", "blue")], [coloured("a", "red")]);
    const { id } = await open("a");
    const next = await push([{ ...coloured("a", "blue"), status: {} }]);
    expect((await revision(next.revisionId)).reconciliations).toMatchObject([{ id, state: "pending" }]);
  });

  test("is never made from an empty body, though an empty List makes one", async () => {
    const { source, push, verdict } = await sourceOf([coloured("a", "red")], [coloured("a", "red")]);
    for (const body of ["", " \n", "---\n# Source: chart\n---\n", "null"])
      expect(await problem("PUT", `/sources/${source}/manifests`, body)).toMatchObject({ code: "invalid-manifest" });
    expect(await verdict("a")).toBe("in-sync");
    expect((await push([])).counts.orphaned).toBe(1);
  });
});

test("each facet is counted under the other filters", async () => {
  const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot" } };
  const desired = [coloured("same", "red"), coloured("new", "red"), coloured("newer", "red"), account];
  const { source, open } = await sourceOf(desired, [coloured("same", "red")]);
  const { id, digest } = await open("new");
  await api.call("POST", `/reconciliations/${id}/reject`, { digest });
  const facets = async (list, query) =>
    checked(`GET /${list}/facets`, await api.get(`/${list}/facets?source=${source}&${query}`));
  const counted = (counts) => Object.entries(counts).map(([value, count]) => ({ value, count }));

  expect(await facets("objects", "kind=ConfigMap&verdict=create")).toMatchObject({
    total: 2,
    namespace: counted({ [source]: 2 }),
    kind: counted({ ConfigMap: 2, ServiceAccount: 1 }),
    verdict: counted({ create: 2, "in-sync": 1 }),
  });
  expect(await facets("reconciliations", "state=pending&q=new")).toMatchObject({
    total: 1,
    state: counted({ pending: 1, rejected: 1 }),
  });
});

test("the history tells who did what, newest first, and leads to each diff as it was", async () => {
  const { source, open, edit } = await sourceOf([coloured("a", "blue")], [coloured("a", "red")]);
  const first = await open("a");
  await api.call("POST", `/reconciliations/${first.id}/reject`, { digest: first.digest, comment: "Après <b>100%</b>" });
  await edit("a", { colour: "green" });
  await until("a successor", async () => (await open("a")).id !== first.id);
  const { id } = await api.approve(await open("a"));
  const commented = await api.call("POST", `/reconciliations/${id}/comments`, { comment: "Looks fine" });
  expect(commented).toMatchObject({ comments: [{ by: "admin", comment: "Looks fine" }], decisions: [{ by: "admin" }] });

  const timeline = await history(`object=${first.object.id}`);
  expect(timeline).toMatchObject([
    { type: "commented", by: "admin", comment: "Looks fine" },
    { type: "applied", by: "admin", reconciliationId: id, verdict: "update", object: { name: "a" } },
    { type: "approved", by: "admin", reconciliationId: id },
    { type: "opened", by: null, reconciliationId: id },
    { type: "superseded", by: null, reconciliationId: first.id },
    { type: "rejected", by: "admin", reconciliationId: first.id },
    { type: "opened", reconciliationId: first.id },
  ]);
  expect((await api.get(`/reconciliations/${first.id}`)).plan).toEqual(first.plan);
  expect(await history(`source=${source}&type=pushed`)).toMatchObject([{ by: "admin", object: null }]);
  expect(await history(`source=${source}&q=${encodeURIComponent("APRÈS <b>100%")}`)).toEqual([timeline[5]]);
  const { nextCursor } = await api.get(`/history?object=${first.object.id}&limit=3`);
  expect(await history(`object=${first.object.id}&cursor=${nextCursor}`)).toEqual(timeline.slice(3));

  expect(await problem("POST", `/reconciliations/${id}/comments`, { comment: " " })).toMatchObject({ status: 400 });
  expect(await problem("POST", "/reconciliations/none/comments", { comment: "Hello" })).toMatchObject({ status: 404 });
});

test("a plan that was frozen unverified says when the API server has since checked it", async () => {
  const source = `${await cluster.namespace("review")}-later`;
  await api.push(source, [coloured("a", "blue")], { namespace: source });
  const { id, plan, checkedAt } = await api.reconciliation({ source });
  expect([plan.verified, checkedAt]).toEqual([false, null]);

  await admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: source } });
  await api.call("POST", `/sources/${source}/refresh`);
  const verified = await api.get(`/reconciliations/${id}`);
  expect(verified).toMatchObject({ state: "pending", plan, checkedAt: expect.any(String) });
  await api.call("POST", `/sources/${source}/refresh`);
  expect(Date.parse((await api.get(`/reconciliations/${id}`)).checkedAt)).toBeGreaterThan(
    Date.parse(verified.checkedAt),
  );
});

test("an applied change follows its object's status, with no request and no store write", async () => {
  const balancer = (port) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "web" },
    spec: { type: "LoadBalancer", allocateLoadBalancerNodePorts: false, ports: [{ port }] },
  });
  const { source, revisionId, open, push } = await sourceOf([balancer(80)]);
  expect((await open("web")).health).toBeNull();
  const applied = await api.approve(await open("web"));
  expect(applied.health.status).toBe("in-progress");

  await api.call("POST", `/sources/${source}/refresh`);
  const requests = () => cluster.audit.requests({ namespace: source, user: "driftgate" });
  const [before, { plannedAt }] = [await requests(), await api.object({ source })];
  const events = await openEvents(server, await signIn(server));
  events.topics.clear();
  const status = { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } };
  await admin.patch(inNamespace(source, balancer()), "merge", { status }, { subresource: "status" });
  await events.heard("health");

  expect(await api.object({ source })).toMatchObject({ plannedAt, health: { status: "current" } });
  expect((await revision(revisionId)).reconciliations).toMatchObject([{ health: { status: "current" } }]);
  expect(await requests()).toEqual(before);

  await push([balancer(81)]);
  await api.approve(await open("web"));
  expect((await api.get(`/reconciliations/${applied.id}`)).health).toBeNull();
});

describe("keeping a field", () => {
  const path = "data.colour";

  /** `a` and `b` have their colour edited by hand, `b` also its size, and `c` has its colour set by a controller. */
  async function drifted() {
    const objects = ["a", "b", "c"].map((name) => coloured(name, "blue", { size: "1" }));
    const made = await sourceOf(objects, objects);
    await made.edit("a", { colour: "red" });
    await made.edit("b", { colour: "red", size: "2" });
    await made.edit("c", { colour: "red" }, "painter");
    await api.call("POST", `/sources/${made.source}/refresh`);
    const objectId = (await made.open("a")).object.id;
    const rules = `/sources/${made.source}/rules`;
    const preview = async (scope) =>
      checked(
        "POST /sources/{name}/rules/preview",
        await api.call("POST", `${rules}/preview`, { objectId, path, scope }),
      );
    return { ...made, objects, objectId, rules, preview };
  }

  test("a preview lists all that each scope would silence, and changes nothing", async () => {
    const { source, preview, verdict, rules, objectId } = await drifted();
    const silenced = async (scope) =>
      (await preview(scope)).items.map(({ object, fields, inSync }) => [
        object.name,
        ...fields.map((f) => f.path),
        inSync,
      ]);

    expect(await silenced("object")).toEqual([["a", path, true]]);
    expect(await silenced("kind")).toEqual([
      ["a", path, true],
      ["b", path, false],
      ["c", path, true],
    ]);
    expect(await silenced("manager")).toEqual([
      ["a", path, true],
      ["b", path, "data.size", true],
    ]);
    expect((await preview("manager")).rule).toEqual({ compare: "ignore", managers: ["kubectl-edit"] });
    const quiet = { objectId, path: "data.size", scope: "kind" };
    expect(await problem("POST", `${rules}/preview`, quiet)).toMatchObject({ status: 400 });

    expect(await verdict("a")).toBe("update");
    expect(await cluster.audit.writes({ namespace: source, user: "driftgate" })).toEqual([]);
  });

  test("the rule is the caller's, needs a reason, and outlasts a pipeline's PUT", async () => {
    const { source, preview, verdict, rules, push, objects } = await drifted();
    const rule = { ...(await preview("object")).rule, createdBy: "someone else" };
    expect(await problem("POST", rules, { rule, reason: " " })).toMatchObject({ errors: [{ path: ["reason"] }] });
    const past = { rule, reason: "Late", expiresAt: "2020-01-01T00:00:00Z" };
    expect(await problem("POST", rules, past)).toMatchObject({ status: 400 });

    const [kept] = (await api.call("POST", rules, { rule, reason: "Hotfix" })).rules;
    expect(kept).toMatchObject({ createdBy: "admin", reason: "Hotfix" });
    expect(await history(`source=${source}&type=rules-changed`)).toMatchObject([{ by: "admin", comment: "Hotfix" }]);

    const declared = { compare: "ignore", managers: ["painter"] };
    await push(objects, { rules: [{ ...declared, createdBy: "someone else" }] });
    expect(await api.get(rules)).toEqual({ rules: [declared, kept], declared: 1, version: expect.any(String) });
    expect([await verdict("a"), await verdict("c")]).toEqual(["in-sync", "in-sync"]);
    await push(objects);
    expect(await api.get(`/sources/${source}`)).toMatchObject({ rules: [], keptRules: [kept] });
    expect([await verdict("a"), await verdict("c")]).toEqual(["in-sync", "update"]);
  });

  test("a rule that expires gives the drift back by itself", async () => {
    const { preview, open, rules } = await drifted();
    const [first, { rule }] = [await open("a"), await preview("object")];
    const expiresAt = new Date(Date.now() + 3000).toISOString();
    await api.call("POST", rules, { rule, reason: "For now", expiresAt });
    expect((await api.get(`/reconciliations/${first.id}`)).state).toBe("resolved");
    expect(Date.parse((await open("a")).createdAt)).toBeGreaterThanOrEqual(Date.parse(expiresAt));
  });

  test("an edit points at its bad keys, signs only what changed, and never overwrites another", async () => {
    const { source, push } = await sourceOf([]);
    const rules = `/sources/${source}/rules`;
    const [declared, mine] = ["data.a", "data.b"].map((one) => ({ compare: "ignore", paths: [one] }));
    await push([], { rules: [declared] });
    const { version } = await api.get(rules);

    const refusal = await problem("PUT", rules, { version, rules: [{ ...mine, paths: ["a", "b["], mtach: {} }] });
    expect(refusal.errors.map((error) => error.path.join()).sort()).toEqual(["rules,0,mtach", "rules,0,paths,1"]);

    await push([], { rules: [declared] });
    const saved = await api.call("PUT", rules, { version, rules: [declared, mine] });
    expect(saved).toMatchObject({ declared: 1, rules: [declared, { ...mine, createdBy: "admin" }] });
    expect(await problem("PUT", rules, { version, rules: [] })).toMatchObject({ status: 409, code: "stale-rules" });
    expect(await api.call("PUT", rules, { version: saved.version, rules: saved.rules })).toEqual(saved);
  });
});

describe("a share link", () => {
  async function share(request) {
    const link = checked("POST /shares", await api.call("POST", "/shares", request));
    return { ...link, token: link.url.split("/share/")[1] };
  }
  async function visit(token, rest = "") {
    const response = await fetch(`${server.url}/api/v1/shared/${token}${rest}`);
    return { status: response.status, body: await response.json() };
  }

  test("shows one frozen, masked diff and its state, and is no other kind of credential", async () => {
    const { source, open, push, revisionId } = await sourceOf([secret("first-canary")]);
    const { id, plan, digest, object } = await open("db");
    await api.call("POST", `/reconciliations/${id}/comments`, { comment: "Between ourselves" });
    const { token, url, createdAt, expiresAt } = await share({ reconciliationId: id });
    expect(Date.parse(expiresAt) - Date.parse(createdAt)).toBe(7 * 24 * 3600 * 1000);
    await push([secret("second-canary")]);
    const successor = await open("db");

    const { body } = await visit(token);
    expect(checked("GET /shared/{token}", body).reconciliation).toMatchObject({ state: "superseded", plan });
    for (const hidden of ["canary", btoa("first-canary"), "ourselves", successor.id, digest, object.id, revisionId])
      expect(JSON.stringify(body)).not.toContain(hidden);
    expect((await visit(token, `/reconciliations/${successor.id}`)).status).toBe(404);
    const asBearer = await fetch(`${server.url}/api/v1/overview`, { headers: { authorization: `Bearer ${token}` } });
    expect(asBearer.status).toBe(401);

    for (const address of [url, `${server.url}/api/v1/shared/${token}`]) {
      const { headers } = await fetch(address);
      expect(headers.get("referrer-policy")).toBe("no-referrer");
      expect(headers.get("x-robots-tag")).toContain("noindex");
      expect(headers.get("set-cookie")).toBeNull();
    }
    const files = readdirSync(server.dataDir).map((name) => readFileSync(join(server.dataDir, name), "latin1"));
    const listed = [await api.get("/shares"), await history(`source=${source}`)];
    expect([...files, server.output(), JSON.stringify(listed)].some((text) => text.includes(token))).toBe(false);
  });

  test("of a revision reaches its members, and no others", async () => {
    const { open, push, revisionId } = await sourceOf([coloured("a", "blue")]);
    const member = await open("a");
    const { token } = await share({ revisionId });
    const next = await push([coloured("a", "green")]);
    const successor = await open("a");

    const { body } = await visit(token);
    expect(checked("GET /shared/{token}", body).revision).toMatchObject({
      current: false,
      groups: [{ reconciliationIds: [member.id] }],
    });
    for (const hidden of [next.revisionId, successor.id, "green", "admin"])
      expect(JSON.stringify(body)).not.toContain(hidden);
    expect((await visit(token, `/reconciliations/${member.id}`)).body.plan).toEqual(member.plan);
    expect(await visit(token, `/reconciliations/${successor.id}`)).toEqual(await visit("unknown"));
  });

  test("that has expired or was revoked looks like one that never was", async () => {
    const { source, revisionId } = await sourceOf([]);
    const [brief, revoked, kept] = [
      await share({ revisionId, expiresInSeconds: 1 }),
      await share({ revisionId }),
      await share({ revisionId }),
    ];
    await api.call("DELETE", `/shares/${revoked.id}`);
    await until("the link to expire", async () => (await visit(brief.token)).status !== 200);

    const unknown = await visit("unknown");
    expect(unknown.status).toBe(404);
    expect([await visit(brief.token), await visit(revoked.token)]).toEqual([unknown, unknown]);
    expect((await api.get(`/shares?revisionId=${revisionId}`)).items).toMatchObject([{ id: kept.id }]);
    expect(await history(`source=${source}&type=share-revoked`)).toMatchObject([{ by: "admin", revisionId }]);
    expect(await problem("POST", "/shares", {})).toMatchObject({ status: 400 });
    expect(await problem("POST", "/shares", { revisionId: "none" })).toMatchObject({ status: 404 });
  });
});

test("exports are downloads, and a masked plan has no command", async () => {
  const { open, revisionId, url } = await sourceOf(
    [coloured("a", "blue"), secret("new")],
    [coloured("a", "red"), secret("old")],
  );
  const download = (path) =>
    fetch(`${server.url}/api/v1${path}`, { headers: { authorization: `Bearer ${server.token}` } });
  const { id, plan } = await open("a");

  const patch = await download(`/reconciliations/${id}/export?format=patch`);
  expect(patch.headers.get("content-disposition")).toBe('attachment; filename="configmap-a.patch.json"');
  expect(await patch.json()).toEqual(plan.patch);
  expect(await api.get(`/reconciliations/${id}/export?format=json`)).toEqual(plan);
  expect(await (await download(`/reconciliations/${id}/export?format=kubectl`)).text()).toMatch(/^kubectl patch /);
  expect(await (await download(`/revisions/${revisionId}/export?format=markdown`)).text()).toContain(url);
  expect(await api.get(`/revisions/${revisionId}/export?format=json`)).toEqual(await revision(revisionId));
  const masked = `/reconciliations/${(await open("db")).id}/export?format=kubectl`;
  expect(await problem("GET", masked)).toMatchObject({ status: 409, code: "not-exportable" });
});

describe("a comparison", () => {
  const texts = (desired, observed) => ({ desired: JSON.stringify(desired), observed: JSON.stringify(observed) });
  const pair = texts(
    [coloured("pasted", "blue"), secret("new-canary")],
    [coloured("pasted", "red"), secret("old-canary")],
  );

  test("plans each pasted object, masked, and keeps and logs nothing", async () => {
    const answer = checked("POST /compare", await api.call("POST", "/compare", pair));
    expect(answer.items).toMatchObject([
      { verdict: "update", verified: false, patch: [{ value: "blue" }] },
      { verdict: "update" },
    ]);
    expect(JSON.stringify(answer)).not.toMatch(new RegExp(`canary|${btoa("new-canary")}`));
    expect((await api.get("/objects?q=pasted")).items).toEqual([]);
    expect(server.output()).not.toContain("pasted");
  });

  test.each([
    [[{ compare: "ignore", paths: ["data.colour"] }], "in-sync"],
    ["- {compare: ignore, paths: [data.colour]}", "in-sync"],
    ['- {compare: ignore, paths: [data.colour], expiresAt: "2020-01-01T00:00:00Z"}', "update"],
  ])("under the rules %j is %s", async (rules, verdict) => {
    expect((await api.call("POST", "/compare", { ...pair, rules })).items[0].verdict).toBe(verdict);
  });

  test.each(["desired", "observed", "crd", "rules"])("says where %s cannot be read", async (input) => {
    const refusal = await problem("POST", "/compare", { ...pair, [input]: "[]\n---\n\nkind: a: b\n" });
    expect(refusal).toMatchObject({ status: 400, input, document: 2, line: 4, detail: expect.stringContaining(input) });
  });

  test("refuses more than its limits", async () => {
    const many = texts(Array(1001).fill(configMap("a")), []);
    expect(await problem("POST", "/compare", many)).toMatchObject({ status: 413, input: "desired" });
    expect(await problem("POST", "/compare", { ...pair, crd: " ".repeat(8 << 20) })).toMatchObject({ status: 413 });
  });
});
