import { generateKeyPairSync, sign } from "node:crypto";
import { afterEach, expect, test, vi } from "vitest";
import { accessSchema } from "../config/access";
import { grantsFor } from "../policy/grants";
import { personOf, Provider, withholdsGroups } from "./provider";

const issuer = "https://127.0.0.1:1";
const { oidc } = accessSchema.parse({ oidc: { issuer, clientId: "driftgate" } });
const [keys, otherKeys] = [0, 1].map(() => generateKeyPairSync("rsa", { modulusLength: 2048 }));
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
afterEach(() => vi.unstubAllGlobals());

/** A real provider never gives these answers, so `fetch` stands in for one. */
async function signInWith({ claims, metadata, info, key = keys.privateKey, settings, sent = {} }) {
  const answers = {
    "/.well-known/openid-configuration": {
      issuer,
      authorization_endpoint: `${issuer}/auth`,
      token_endpoint: `${issuer}/token`,
      jwks_uri: `${issuer}/keys`,
      ...(info && { userinfo_endpoint: `${issuer}/info` }),
      ...metadata,
    },
    "/keys": { keys: [keys.publicKey.export({ format: "jwk" })] },
    "/info": info,
  };
  vi.stubGlobal("fetch", async (url, request) => {
    sent[new URL(url).pathname] = request;
    return Response.json(answers[new URL(url).pathname]);
  });
  const provider = new Provider({ ...oidc, ...settings }, "secret");
  const { challenge } = await provider.challenge("http://127.0.0.1/sign-in/callback");
  const now = Math.floor(Date.now() / 1000);
  const signed = `${encode({ alg: "RS256" })}.${encode({ iss: issuer, aud: "driftgate", sub: "ann", nonce: challenge.nonce, iat: now, exp: now + 60, ...claims })}`;
  answers["/token"] = {
    access_token: "a",
    token_type: "bearer",
    id_token: `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`,
  };
  return personOf(await provider.claims(challenge, `?code=c&state=${challenge.state}`), oidc);
}

test("a right answer names a person", async () => {
  expect(await signInWith({ claims: { name: "admin", groups: ["sre", "", 7] } })).toMatchObject({
    name: "admin (ann)",
    groups: ["sre"],
  });
});

test.each([
  ["another audience", { claims: { aud: "other" } }],
  ["another issuer", { claims: { iss: "https://other.example.com" } }],
  ["an expired token", { claims: { exp: 1 } }],
  ["another key's signature", { key: otherKeys.privateKey }],
  ["another subject's details", { info: { sub: "bob" } }],
  ["a token endpoint without TLS", { metadata: { token_endpoint: "http://id.example.com/token" } }],
  ["a sign-in page without TLS", { metadata: { authorization_endpoint: "http://id.example.com/auth" } }],
])("%s is refused", (_, answer) => expect(signInWith(answer)).rejects.toThrow());

test("the secret goes in the header whatever the provider offers, unless the settings say otherwise", async () => {
  const metadata = { token_endpoint_auth_methods_supported: ["client_secret_post", "client_secret_basic"] };
  async function secretSent(settings) {
    const sent = {};
    await signInWith({ metadata, settings, sent });
    return [sent["/token"].headers.authorization, sent["/token"].body.get("client_secret")];
  }
  expect(await secretSent({})).toEqual([`Basic ${btoa("driftgate:secret")}`, null]);
  expect(await secretSent({ clientAuthentication: "client_secret_post" })).toEqual([undefined, "secret"]);
});

test("groups that Entra ID left out are told from having none", () => {
  const overage = { _claim_names: { groups: "src1" } };
  expect([overage, {}, { ...overage, groups: [] }].map((claims) => withholdsGroups(claims, "groups"))).toEqual([
    true,
    false,
    false,
  ]);
  expect(withholdsGroups(overage, "roles")).toBe(false);
});

test.each(["", " "])("the subject %j is nobody", async (sub) =>
  expect(await signInWith({ claims: { sub } })).toBeNull(),
);

test("one answer's flag does not verify another's address", async () => {
  const answer = {
    claims: { email: "boss@example.com" },
    info: { sub: "ann", email: "ann@example.com", email_verified: true },
  };
  expect((await signInWith(answer)).email).toBe("ann@example.com");
});

test("Entra ID's flag verifies an address, unless the standard one denies it", async () => {
  const [email, info] = ["ann@example.com", { sub: "ann", email: "other@example.com" }];
  const emailBy = async (flags) => (await signInWith({ claims: { email, ...flags }, info })).email;
  expect(await emailBy({ xms_edov: true })).toBe(email);
  expect(await emailBy({ xms_edov: "1" })).toBe(email);
  expect(await emailBy({ xms_edov: "0" })).toBeNull();
  expect(await emailBy({ xms_edov: false })).toBeNull();
  expect(await emailBy({ xms_edov: true, email_verified: false })).toBeNull();
});

test("an address matches in any case, but not through a letter that only resembles another", () => {
  const { roles } = accessSchema.parse({ roles: [{ role: "admin", users: ["Kim@example.com"] }] });
  const grants = (email) => grantsFor({ subject: "kim@example.com", email, groups: [] }, roles).length;
  expect(["kim@EXAMPLE.com", "\u212Aim@example.com", null].map(grants)).toEqual([1, 0, 0]);
});

test.each([
  { oidc: { issuer: "http://id.example.com", clientId: "a" } },
  { oidc: { issuer: "http://127.0.0.1", clientId: "a" } },
  { oidc: { issuer, clientId: "a", clientSecret: "in the file" } },
  { roles: [{ role: "admin" }] },
  { roles: [{ role: "admin", groups: [""] }] },
  { roles: [{ role: "admin", groups: ["sre"], namespaces: [] }] },
  { roles: [{ role: "admin", groups: ["sre"], namespace: "shop" }] },
])("the settings %j are refused", (settings) => expect(accessSchema.safeParse(settings).success).toBe(false));
