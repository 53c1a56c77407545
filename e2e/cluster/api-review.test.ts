import { describe, expect, test } from "vitest";
import { configMap, inNamespace } from "../support/engine";
import { openEvents, signIn } from "../support/session";
import { until } from "../support/until";
import { checked, coloured, reviewServer } from "../support/review-api";

const { cluster, admin, server, api, sourceOf, history, problem } = reviewServer();
const revision = async (id) => checked("GET /revisions/{id}", await api.get(`/revisions/${id}`));
const rowsOf = async (id) =>
  (await revision(id)).reconciliations.map(({ object, state }) => `${object.name} ${state}`).sort();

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
    { type: "drifted", by: null, reconciliationId: null, object: { name: "a" } },
    { type: "rejected", by: "admin", reconciliationId: first.id },
    { type: "opened", reconciliationId: first.id },
  ]);
  expect((await api.get(`/reconciliations/${first.id}`)).plan).toEqual(first.plan);
  expect(await history(`source=${source}&type=pushed`)).toMatchObject([{ by: "admin", object: null }]);
  expect(await history(`source=${source}&q=${encodeURIComponent("APRÈS <b>100%")}`)).toEqual([timeline[6]]);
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
