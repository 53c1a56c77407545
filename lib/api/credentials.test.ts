import { expect, test } from "vitest";
import { checkOrigin, credentialsOf, originOf, sessionCookie } from "./credentials";

const LOCAL = "http://127.0.0.1:3000";
const cookieAt = (origin) => sessionCookie(origin, "s3", new Date(0)).split(";")[0];

test("the origin is the public URL, else what the request says", () => {
  const headers = new Headers({ host: "gate.example:8443", "x-forwarded-proto": "https" });
  expect(originOf(headers, undefined)).toBe("https://gate.example:8443");
  expect(originOf(headers, "https://public.example")).toBe("https://public.example");
  expect(originOf(new Headers({ host: "127.0.0.1:3000" }), undefined)).toBe(LOCAL);
});

test("reads a bearer token in any case, and no other scheme", () => {
  expect(credentialsOf(new Headers({ authorization: "bearer abc" }), LOCAL).token).toBe("abc");
  expect(credentialsOf(new Headers({ authorization: "Basic abc" }), LOCAL).token).toBeUndefined();
});

test("servers on two ports of one host keep their cookies apart", () => {
  const headers = new Headers({ cookie: `theme=dark; ${cookieAt(LOCAL)}` });
  expect(credentialsOf(headers, LOCAL).session).toBe("s3");
  expect(credentialsOf(headers, "http://127.0.0.1:3001").session).toBeUndefined();
});

test("the cookie is hidden from scripts, and behind https is Secure and bound to its host", () => {
  expect(sessionCookie(LOCAL, "s3", new Date(0))).toMatch(/; HttpOnly; SameSite=Lax$/);
  expect(sessionCookie("https://gate.example", "s3", new Date(0))).toMatch(/^__Host-.*; Path=\/;.*; HttpOnly; Secure;/);
});

const cookie = cookieAt(LOCAL);

test.each([
  ["POST", { cookie, origin: LOCAL }],
  ["GET", { cookie }],
  ["POST", { authorization: "Bearer abc" }],
])("lets %s with %j through", (method, headers) => {
  expect(() => checkOrigin({ method, headers: new Headers(headers) }, LOCAL)).not.toThrow();
});

test.each([
  ["POST", { cookie }],
  ["POST", { cookie, origin: "null" }],
  ["POST", { cookie, origin: "http://127.0.0.1:3001" }],
  ["DELETE", { cookie, origin: "https://127.0.0.1:3000" }],
  ["GET", { cookie, origin: "http://other.example" }],
  ["POST", { origin: "http://other.example" }],
])("refuses %s with %j", (method, headers) => {
  expect(() => checkOrigin({ method, headers: new Headers(headers) }, LOCAL)).toThrow(/Only pages at/);
});
