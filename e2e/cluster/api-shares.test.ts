import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { until } from "../support/until";
import { checked, coloured, secret, reviewServer } from "../support/review-api";

const { server, api, sourceOf, history, problem } = reviewServer();
const revision = async (id) => checked("GET /revisions/{id}", await api.get(`/revisions/${id}`));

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
