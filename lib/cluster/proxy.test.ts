import { expect, test } from "vitest";
import { proxyFromEnvironment } from "./kubeconfig";

const PROXY = "http://proxy.example.com:3128";

test.each([
  ["https://api.example.com", "", true],
  ["https://api.example.com", "*", false],
  ["https://api.example.com", "other.example, EXAMPLE.com", false],
  ["https://api.example.com", "ample.com", true],
  ["https://api.example.com", ".example.com", false],
  ["https://api.example.com", "*.example.com", false],
  ["https://example.com", ".example.com", true],
  ["https://api.example.com", "example.com:443", false],
  ["https://api.example.com:6443", "example.com:443", true],
  ["https://192.0.2.1", "192.0.2.0/24", false],
  ["https://192.0.2.1", "192.0.2.128/25,2.1,192.0.2.0/99,,:443", true],
  ["https://192.0.2.1:6443", "192.0.2.1:6443", false],
  ["https://[2001:db8::1]", "2001:db8::/32", false],
  ["https://[2001:db8::1]", "[2001:db8:0::1]:443", false],
  ["https://localhost", "", false],
  ["https://127.0.0.2", "", false],
  ["https://[::1]", "", false],
  ["http://api.example.com", "", false],
])("%s with NO_PROXY=%j is proxied: %s", (server, NO_PROXY, proxied) => {
  expect(proxyFromEnvironment(new URL(server), { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(proxied ? PROXY : undefined);
});

test("reads lower-case variables, and a proxy with no scheme", () => {
  const server = new URL("https://api.example.com");
  expect(proxyFromEnvironment(server, { https_proxy: "proxy.example.com:3128" })).toBe(PROXY);
  expect(proxyFromEnvironment(server, { https_proxy: PROXY, no_proxy: "example.com" })).toBeUndefined();
});
