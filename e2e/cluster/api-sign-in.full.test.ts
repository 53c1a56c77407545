import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { apiClient } from "../support/api-client";
import { returnFromProvider, visitProvider } from "../support/oidc-provider";
import { sharedCluster } from "../support/shared-cluster";
import { startTeam } from "../support/team";

let server;
beforeAll(async () => {
  const roles = [
    { role: "viewer", groups: ["viewers"] },
    { role: "admin", users: ["boss@example.com"] },
  ];
  server = await startTeam({ kubeconfig: sharedCluster().kubeconfig, config: { roles } });
  server.provider.accounts.set("vic", { groups: ["viewers"] });
});
afterAll(() => server?.stop());

const signIn = async (account, options) => returnFromProvider(await visitProvider(server, account, options));
const failed = (failure) => ({ cookie: undefined, location: expect.stringContaining(`/sign-in?failure=${failure}&`) });

test("a provider that is down stops only signing in with it, and only while it is down", async () => {
  server.provider.state.down = true;
  const { headers } = await fetch(`${server.url}/sign-in/start?next=/history`, { redirect: "manual" });
  expect(headers.get("location")).toBe("/sign-in?failure=unavailable&next=%2Fhistory");
  server.provider.state.down = false;
  const { api } = await server.person("val", ["viewers"]);
  server.provider.state.down = true;
  expect(await api.get("/me")).toMatchObject({ name: "val@example.com", via: { type: "token" } });
  server.provider.state.down = false;
});

test("a provider whose certificate is not trusted is not used", async () => {
  const wary = await startTeam({ kubeconfig: sharedCluster().kubeconfig, env: { NODE_EXTRA_CA_CERTS: "" } });
  onTestFinished(() => wary.stop());
  const { headers } = await fetch(`${wary.url}/sign-in/start`, { redirect: "manual" });
  expect(headers.get("location")).toContain("/sign-in?failure=unavailable");
});

test.each([
  ["/objects?q=a%26b", "/objects?q=a%26b"],
  ["//example.com", "/"],
  ["https://example.com/", "/"],
  ["/\\example.com", "/"],
])("asking for %s leads to %s", async (next, location) =>
  expect(await signIn("vic", { next })).toEqual({ location, cookie: expect.any(String) }),
);

test.each(["nonce", "code_challenge"])("an answer to another %s is refused", async (name) => {
  expect(await signIn("vic", { edit: (url) => url.searchParams.set(name, "a".repeat(43)) })).toEqual(failed("refused"));
});

test("an answer counts once, from this issuer, in the browser that asked for it", async () => {
  const [mine, theirs] = [await visitProvider(server, "vic"), await visitProvider(server, "vic")];
  expect(await returnFromProvider({ ...theirs, cookie: mine.cookie })).toEqual(failed("expired"));
  const renamed = mine.cookie.replace(
    mine.callback.searchParams.get("state"),
    theirs.callback.searchParams.get("state"),
  );
  expect(await returnFromProvider({ ...theirs, cookie: renamed })).toEqual(failed("refused"));
  theirs.callback.searchParams.set("iss", "https://other.example.com");
  expect(await returnFromProvider(theirs)).toEqual(failed("refused"));

  expect((await returnFromProvider(mine)).cookie).toBeDefined();
  expect(await returnFromProvider(mine)).toEqual(failed("refused"));
});

test("an address counts only once the provider has verified it", async () => {
  server.provider.accounts.set("boss@example.com", {
    email: "boss@example.com",
    email_verified: false,
    name: "boss@example.com",
  });
  expect(await signIn("boss@example.com")).toEqual(failed("no-role"));
  expect((await (await server.person("boss", [])).session.get("/me")).grants).toEqual([{ role: "admin" }]);
});

test("failures are limited by address, whatever a client says its address is, and good credentials still pass", async () => {
  const guess = (n) =>
    apiClient(server.url, {
      authorization: `Bearer guess-${n}`,
      "x-forwarded-for": `192.0.2.${n}`,
      "x-driftgate-client": `192.0.2.${n}`,
    }).request("GET", "/me");
  for (let n = 0; n < 25; n++) await guess(n);
  const { status, headers } = await guess(99);
  expect([status, headers.get("retry-after")]).toEqual([429, "600"]);

  await (await server.person("vera", ["viewers"])).api.get("/me");
  expect((await server.api.get("/audit?type=sign-in-failed")).items).toHaveLength(20);
  expect(server.output()).not.toContain(server.provider.clientSecret);
});
