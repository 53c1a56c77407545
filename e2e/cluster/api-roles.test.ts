import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATIONS } from "../../lib/api/operations";
import { API_PREFIX } from "../../lib/api/route";
import { appPages, appRoutes } from "../support/app-routes";
import { configMap } from "../support/engine";
import { reviewedSource } from "../support/reviewed-source";
import { sharedCluster } from "../support/shared-cluster";
import { GROUP_ROLES, startTeam } from "../support/team";

const ALL = ["viewer", "submitter", "approver", "admin"];
const ANYONE = ["nobody", ...ALL];
const TAKING_PART = ["submitter", "approver", "admin"];
const DECIDING = ["approver", "admin"];
const ADMIN = ["admin"];

const desired = configMap("private-name", { mode: "new" });
const manifests = () => JSON.stringify(desired);
// A stale digest or version is looked at only after the role, and leaves things as they are for the next caller.
const stale = () => ({ digest: "stale" });
const batch = ({ reconciliations }) => ({ items: [{ id: reconciliations, digest: "stale" }] });
const settings = ({ namespace }) => ({ type: "push", namespace });
const rule = { match: { kind: "Widget" }, paths: ["spec"], compare: "ignore" };

/** Who may use each route, and with what. It is written out by hand, so that it cannot follow a mistake in the code. */
const EXPECTED = {
  "GET /healthz": [ANYONE],
  "GET /readyz": [ANYONE],
  "GET /metrics": [ALL],
  "GET /sign-in/start": [ANYONE],
  "GET /sign-in/callback": [ANYONE],
  "GET /sign-in": [ANYONE],
  "GET /share/{token}": [ANYONE],
  "GET /": [ALL],
  "GET /audit": [ADMIN],
  "GET /policies": [ALL],
  "GET /compare": [ALL],
  "GET /drift": [ALL],
  "GET /fights": [ALL],
  "GET /overview": [ALL],
  "GET /fights/{id}": [ALL, { status: 404 }],
  "GET /history": [ALL],
  "GET /objects": [ALL],
  "GET /objects/{id}": [ALL],
  "GET /previews/{id}": [ALL],
  "GET /reconciliations/{id}": [ALL],
  "GET /revisions/{id}": [ALL],
  "GET /shares": [ALL],
  "GET /sources": [ALL],
  "GET /sources/{name}": [ALL],
  "GET /tokens": [ALL],
  "GET /writers": [ALL],

  "POST /api/v1/session": [ANYONE, { body: () => ({ token: server.token }) }],
  "DELETE /api/v1/session": [ALL, { bearer: true }],
  "GET /api/v1/me": [ALL],
  "GET /api/v1/tokens": [ALL],
  "POST /api/v1/tokens": [ALL, { body: () => ({ name: "mine", role: "viewer" }) }],
  "DELETE /api/v1/tokens/{id}": [
    ALL,
    {
      prepare: async (owner) => ({
        tokens: (await owner.call("POST", "/tokens", { name: "spare", role: "viewer" })).id,
      }),
    },
  ],
  "POST /api/v1/tokens/{id}/enable": [
    ADMIN,
    {
      prepare: async () => ({
        tokens: (await server.api.call("POST", "/tokens", { name: "spare", role: "viewer" })).id,
      }),
    },
  ],
  "GET /api/v1/people": [ADMIN],
  "POST /api/v1/people/remove": [ADMIN, { body: () => ({ person: "nobody" }), status: 404 }],
  "GET /api/v1/overview": [ALL],
  "GET /api/v1/summary": [ALL],
  "POST /api/v1/clusters/{name}/confirm": [ADMIN],
  "GET /api/v1/metrics": [ALL],
  "GET /api/v1/events": [ALL],
  "GET /api/v1/openapi.json": [ALL],
  "GET /api/v1/sources": [ALL],
  "GET /api/v1/sources/{name}": [ALL],
  "PUT /api/v1/sources/{name}": [ADMIN, { body: settings }],
  "DELETE /api/v1/sources/{name}": [
    ADMIN,
    { prepare: async () => ({ sources: (await server.api.call("PUT", "/sources/spare", { type: "push" })).name }) },
  ],
  "PUT /api/v1/sources/{name}/manifests": [["submitter", "admin"], { body: manifests }],
  "POST /api/v1/sources/{name}/previews": [TAKING_PART, { body: manifests }],
  "GET /api/v1/previews/{id}": [ALL],
  "POST /api/v1/sources/{name}/settings/preview": [ADMIN, { body: settings, status: 400 }],
  "GET /api/v1/sources/{name}/settings/progress": [ADMIN],
  // No role stands in for the sender's signature.
  "POST /api/v1/sources/{name}/webhook": [[], { body: () => ({}), refusal: 401 }],
  "POST /api/v1/sources/{name}/refresh": [TAKING_PART],
  "POST /api/v1/sources/{name}/rollback": [
    TAKING_PART,
    { body: ({ revisions }) => ({ revisionId: revisions }), status: 400 },
  ],
  "GET /api/v1/sources/{name}/pull-requests": [ALL],
  "POST /api/v1/sources/{name}/pull-requests/{number}/preview": [
    DECIDING,
    { body: () => ({ commit: "a".repeat(40) }), status: 404 },
  ],
  "GET /api/v1/sources/{name}/gate-status": [ALL, { status: 400 }],
  "GET /api/v1/sources/{name}/gate-manifest": [ADMIN, { status: 400 }],
  "GET /api/v1/sources/{name}/rules": [ALL],
  "PUT /api/v1/sources/{name}/rules": [ADMIN, { body: () => ({ rules: [], version: "stale" }), status: 409 }],
  "POST /api/v1/sources/{name}/rules": [DECIDING, { body: () => ({ rule, reason: "Ours" }) }],
  "POST /api/v1/sources/{name}/rules/preview": [
    DECIDING,
    { body: ({ objects }) => ({ objectId: objects, path: "data.mode", scope: "object" }) },
  ],
  "GET /api/v1/revisions": [ALL],
  "GET /api/v1/revisions/{id}": [ALL],
  "GET /api/v1/revisions/{id}/export": [ALL, { query: "?format=json" }],
  "POST /api/v1/revisions/{id}/steps/{step}/retry": [DECIDING, { status: 404 }],
  "POST /api/v1/revisions/{id}/steps/{step}/skip": [
    DECIDING,
    { body: () => ({ reason: "Done by hand" }), status: 404 },
  ],
  "GET /api/v1/reconciliations/{id}/report": [DECIDING, { status: 404 }],
  "GET /api/v1/objects": [ALL],
  "GET /api/v1/objects/facets": [ALL],
  "GET /api/v1/objects/{id}": [ALL],
  "GET /api/v1/reconciliations": [ALL],
  "GET /api/v1/reconciliations/facets": [ALL],
  "GET /api/v1/reconciliations/{id}": [ALL],
  "GET /api/v1/reconciliations/{id}/export": [ALL, { query: "?format=json" }],
  "POST /api/v1/reconciliations/{id}/comments": [TAKING_PART, { body: () => ({ comment: "Seen" }) }],
  "POST /api/v1/reconciliations/{id}/approve": [DECIDING, { body: stale, status: 409 }],
  "POST /api/v1/reconciliations/{id}/reject": [DECIDING, { body: stale, status: 409 }],
  "POST /api/v1/reconciliations/{id}/reopen": [DECIDING, { body: stale, status: 409 }],
  "POST /api/v1/reconciliations/approve": [DECIDING, { body: batch }],
  "POST /api/v1/reconciliations/reject": [DECIDING, { body: batch }],
  "GET /api/v1/fights": [ALL],
  "GET /api/v1/fights/{id}": [ALL, { status: 404 }],
  "GET /api/v1/drifts": [ALL],
  "GET /api/v1/history": [ALL],
  "GET /api/v1/audit": [ADMIN],
  "GET /api/v1/audit/users": [ADMIN],
  "GET /api/v1/audit/export": [ADMIN],
  "GET /api/v1/policies": [ALL],
  "GET /api/v1/writers": [ALL],
  "PUT /api/v1/writers/{manager}": [ADMIN, { body: () => ({ state: "expected" }) }],
  "POST /api/v1/compare": [ALL, { body: () => ({ desired: JSON.stringify(configMap("a", {})), observed: "" }) }],
  "POST /api/v1/shares": [TAKING_PART, { body: ({ revisions }) => ({ revisionId: revisions }) }],
  "GET /api/v1/shares": [ALL],
  "DELETE /api/v1/shares/{id}": [
    TAKING_PART,
    {
      prepare: async (owner) => ({ shares: (await owner.call("POST", "/shares", { revisionId: real.revisions })).id }),
    },
  ],
  "POST /api/v1/shares/{id}/enable": [
    ADMIN,
    {
      prepare: async () => ({ shares: (await server.api.call("POST", "/shares", { revisionId: real.revisions })).id }),
    },
  ],
  "GET /api/v1/shared/{token}": [ANYONE],
  "GET /api/v1/shared/{token}/reconciliations/{id}": [ANYONE],
};

let server, real, madeUp;
const people = { nobody: { headers: {} } };

beforeAll(async () => {
  const cluster = sharedCluster();
  const roles = [...GROUP_ROLES, { role: "admin", groups: ["outsiders"], namespaces: ["elsewhere"] }];
  server = await startTeam({ kubeconfig: cluster.kubeconfig, config: { roles } });
  for (const role of [...ALL, "outsider"]) people[role] = await server.person(role, [`${role}s`]);

  const { source, revisionId, open } = await reviewedSource(
    cluster,
    server.api,
    [desired],
    [configMap("private-name", { mode: "old" })],
  );
  const { id, object } = await open("private-name");
  const preview = await server.api.call("POST", `/sources/${source}/previews`, manifests());
  const link = (await server.api.call("POST", "/shares", { revisionId })).url.split("/").at(-1);
  // By the segment that comes before a parameter.
  const ids = { sources: source, revisions: revisionId, reconciliations: id, objects: object.id, previews: preview.id };
  const [{ name: clusters }] = (await server.api.get("/overview")).clusters;
  real = { ...ids, clusters, writers: "script", requests: "1", namespace: source, share: link, shared: link };
  madeUp = {
    ...real,
    ...Object.fromEntries([...Object.keys(ids), "tokens", "shares"].map((key) => [key, `made-up-${key}`])),
  };
});
afterAll(() => server?.stop());

async function send(route, who, ids) {
  const [method, template] = route.split(" ");
  const { body, query = "", bearer } = EXPECTED[route][1] ?? {};
  const path = template.replace(/(\w+)\/\{\w+\}/g, (_, segment) => `${segment}/${ids[segment]}`);
  const { headers, token } = people[who];
  const sent = body?.(ids);
  const response = await fetch(server.url + path + query, {
    method,
    redirect: "manual",
    headers: bearer && token ? { authorization: `Bearer ${token}` } : headers,
    body: typeof sent === "object" ? JSON.stringify(sent) : sent,
  });
  const text = path.endsWith("/events") ? ((await response.body.cancel()) ?? "") : await response.text();
  return { status: response.status, text };
}

test("every route and page is listed here, and every operation is served", () => {
  expect([...appRoutes(), ...appPages().map((path) => `GET ${path}`)].sort()).toEqual(Object.keys(EXPECTED).sort());
  const operations = Object.keys(OPERATIONS).map((route) => route.replace(" ", ` ${API_PREFIX}`));
  expect(
    appRoutes()
      .filter((route) => route.includes(API_PREFIX))
      .sort(),
  ).toEqual(operations.sort());
});

test.each(Object.keys(EXPECTED))("%s admits the roles that it should", async (route) => {
  const [admitted, { prepare, status, refusal } = {}] = EXPECTED[route];
  const isApi = route.includes(API_PREFIX) || route === "GET /metrics";
  for (const who of ANYONE) {
    const isAdmitted = admitted.includes(who);
    const owner = isAdmitted ? people[who].session : server.api;
    const answer = await send(route, who, { ...real, ...(await prepare?.(owner)) });
    const refused = who === "nobody" ? (isApi ? 401 : 307) : isApi ? 403 : 404;
    const wanted = isAdmitted ? (status ? [status] : [200, 204, 303]) : [refusal ?? refused];
    expect(wanted, `${who}: ${answer.text.slice(0, 300)}`).toContain(answer.status);
  }
});

test.each(Object.keys(EXPECTED).filter((route) => EXPECTED[route][0] !== ANYONE))(
  "%s tells an admin of another namespace nothing",
  async (route) => {
    const ids = { ...real, ...(await EXPECTED[route][1]?.prepare?.(server.api)) };
    const [forbidden, missing] = [await send(route, "outsider", ids), await send(route, "outsider", madeUp)];

    expect(forbidden.status).toBe(missing.status);
    expect(forbidden.text).not.toContain("private-name");
    if (!route.includes("{name}")) expect(forbidden.text).not.toContain(real.sources);
    if (route.includes("{")) expect([401, 403, 404]).toContain(forbidden.status);
    if (route.includes(API_PREFIX) && route !== "POST /api/v1/tokens") {
      const disguised = Object.keys(madeUp).reduce(
        (text, key) => text.replaceAll(`made-up-${key}`, ids[key]),
        missing.text,
      );
      expect(forbidden.text).toBe(disguised);
    }
  },
);
