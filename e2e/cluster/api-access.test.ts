import { Validator } from "@seriousme/openapi-schema-validator";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { OPERATIONS } from "../../lib/api/operations";
import { splitRoute } from "../../lib/api/route";
import { appPages } from "../support/app-routes";
import { startServe } from "../support/driftgate";
import { openEvents, signIn } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";

let server;
beforeAll(async () => {
  server = await startServe({ kubeconfig: sharedCluster().kubeconfig });
});
afterAll(() => server?.stop());

const send = (path, init) => fetch(server.url + path.replace(/\{\w+\}/g, "x"), { redirect: "manual", ...init });
const routes = Object.keys(OPERATIONS).map((route) => ({ ...splitRoute(route), ...OPERATIONS[route] }));

async function expectProblem(response, status, code) {
  expect(response.headers.get("content-type")).toBe("application/problem+json");
  expect(response.headers.get("cache-control")).toBe("no-store");
  expect([response.status, await response.json()]).toMatchObject([status, { status, code }]);
}

describe("without credentials", () => {
  test.each(routes.filter(({ role }) => role !== "anyone"))("$method $path is refused", async ({ method, path }) => {
    const madeUp = (await signIn(server)).cookie.replace(/=.*/, "=made-up");
    for (const headers of [{}, { authorization: "Bearer wrong" }, { cookie: madeUp, origin: server.url }]) {
      await expectProblem(await send(path, { method, headers }), 401, "unauthenticated");
    }
  });

  test.each(appPages().filter((path) => !/^\/(sign-in$|share\/)/.test(path)))(
    "the page %s leads to sign-in",
    async (path) => {
      const response = await send(path);
      expect(response.status).toBe(307);
      expect(response.headers.get("location")).toBe(
        `/sign-in?next=${encodeURIComponent(path.replace(/\{\w+\}/g, "x"))}`,
      );
    },
  );

  test.each(["/healthz", "/readyz"])("%s answers", async (path) => {
    expect(await (await send(path)).json()).toEqual({ status: "ok" });
  });
});

describe("a session", () => {
  const signInWith = (token, headers) =>
    send("/api/v1/session", { method: "POST", headers, body: JSON.stringify({ token }) });

  test("needs the token, sent from Driftgate's own page", async () => {
    await expectProblem(await signInWith("wrong"), 401, "unauthenticated");
    await expectProblem(await signInWith(server.token, { origin: "http://other.example" }), 403, "cross-origin");
  });

  test.each(routes.filter(({ method }) => method !== "GET"))(
    "cannot $method $path from another origin, or from none",
    async ({ method, path }) => {
      const { cookie } = await signIn(server);
      for (const headers of [{ cookie }, { cookie, origin: "http://127.0.0.1:1" }, { cookie, origin: "null" }]) {
        await expectProblem(await send(path, { method, headers }), 403, "cross-origin");
      }
    },
  );

  test("opens pages and the API until it signs out, which ends its event streams and no others", async () => {
    const [mine, other] = [await signIn(server), await signIn(server)];
    const [myEvents, otherEvents] = [await openEvents(server, mine), await openEvents(server, other)];
    expect((await send("/", { headers: mine })).status).toBe(200);

    expect((await send("/api/v1/session", { method: "DELETE", headers: mine })).status).toBe(204);

    await myEvents.ended;
    await expectProblem(await send("/api/v1/overview", { headers: mine }), 401, "unauthenticated");
    otherEvents.topics.clear();
    await server.api.call("PUT", "/sources/after-sign-out", { type: "push" });
    await otherEvents.heard("sources");
  });
});

test("a page's scripts carry a nonce that is new each time, and that no client can choose", async () => {
  const chosen = "script-src 'nonce-Y2hvc2Vu'";
  const headers = { "content-security-policy": chosen, "content-security-policy-report-only": chosen };
  const nonces = new Set();
  for (const path of ["/sign-in", "/sign-in", "/no-such-page"]) {
    const response = await send(path, { headers });
    const policy = response.headers.get("content-security-policy");
    const [, nonce] = /^default-src 'none'; script-src 'nonce-([^']+)' 'strict-dynamic';/.exec(policy);
    const scripts = (await response.text()).match(/<script[^>]*>/g);
    expect(scripts.length).toBeGreaterThan(0);
    expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
    expect(policy).toContain("frame-ancestors 'none'");
    expect(response.headers.get("x-content-type-options")).toBe("nosniff");
    nonces.add(nonce);
  }
  expect(nonces.size).toBe(3);
});

test.each(["/api", "/api/v2/objects", "/api/v1/object", "/api/v1/objects/", "/api/v1/objects/%E0%A4%A"])(
  "%s is a 404 problem",
  async (path) => expectProblem(await send(path), 404, "not-found"),
);

test.each([
  ["POST", "/api/v1/objects", "GET"],
  ["GET", "/api/v1/reconciliations/approve", "POST"],
  ["OPTIONS", "/api/v1/sources/shop", "GET, PUT, DELETE"],
])("%s %s is a 405 problem that allows %s", async (method, path, allow) => {
  const response = await send(path, { method });
  expect(response.headers.get("allow")).toBe(allow);
  await expectProblem(response, 405, "method-not-allowed");
});

test("the OpenAPI document is valid, and has every operation", async () => {
  const document = await server.api.get("/openapi.json");
  const validator = new Validator();
  expect(await validator.validate(document)).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  const { paths } = validator.resolveRefs();
  for (const { method, path, id } of routes) expect(paths[path][method.toLowerCase()].operationId).toBe(id);
  const approval = paths["/api/v1/reconciliations/{id}/approve"].post.requestBody.content["application/json"];
  expect(approval.schema).toMatchObject({ required: ["digest"], additionalProperties: false });
});
