import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { accessTo, proxyFromEnvironment } from "./kubeconfig";

const root = temporaryFolder();
afterAll(() => removeFolder(root));

function file(name, content) {
  const path = join(root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}
const context = (name, cluster, user) => ({ name, context: { cluster, user } });
const server = (name, host, more = {}) => ({ name, cluster: { server: `https://${host}.example.com`, ...more } });

const first = file("first/config", {
  clusters: [server("shared", "first", { "certificate-authority": "ca.crt" }), { name: "unfinished", cluster: {} }],
  contexts: [context("a", "shared", "me")],
});
const second = file("second/config", {
  "current-context": "b",
  clusters: [server("shared", "second", { "insecure-skip-tls-verify": true })],
  users: [{ name: "me", user: { tokenFile: "token", exec: { command: "./plugin" } } }],
  contexts: [context("a", "other", "other"), context("b", "shared", "me")],
});
const third = file("third", '\uFEFFcurrent-context: "a"\r\n');
const KUBECONFIG = [join(root, "absent"), "", file("empty", ""), first, second, third].join(delimiter);

test("KUBECONFIG is merged: the first to give a name wins whole, and paths start from their own file", () => {
  expect(accessTo({}, { KUBECONFIG }).name).toBe("b");
  expect(accessTo({ context: "a", name: "prod" }, { KUBECONFIG })).toMatchObject({
    name: "prod",
    server: { server: "https://first.example.com", caFile: join(root, "first/ca.crt"), skipTLSVerify: false },
    user: { tokenFile: join(root, "second/token"), exec: { command: join(root, "second/plugin") } },
  });
});

test("in a Pod, its service account is used only if there is no kubeconfig", () => {
  const inPod = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: "1" };
  for (const [name, value] of Object.entries(inPod)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const absent = { ...inPod, KUBECONFIG: join(root, "absent") };
  expect(accessTo({}, absent).name).toBe("in-cluster");
  expect(accessTo({}, { ...inPod, KUBECONFIG }).name).toBe("b");
  expect(() => accessTo({ context: "a" }, absent)).toThrow("no such file");
});

test("a kubeconfig that is named is read alone", () => {
  expect(accessTo({ kubeconfig: second }, { KUBECONFIG }).server.server).toBe("https://second.example.com");
  expect(() => accessTo({ kubeconfig: first, context: "a" }, { KUBECONFIG })).toThrow('has no user "me"');
});

test("what is missing or broken is named", () => {
  expect(() => accessTo({ context: "c" }, { KUBECONFIG })).toThrow('has no context "c". It has: a, b.');
  expect(() => accessTo({}, { KUBECONFIG: join(root, "absent") })).toThrow(/absent cannot be read: .*no such file/);
  expect(() => accessTo({}, { KUBECONFIG: second + delimiter + file("broken", "{") })).toThrow("broken cannot be read");
});

test("proxy-url comes before the environment's proxy, and one that is unusable is not quoted", () => {
  const env = { HTTPS_PROXY: "http://env.example.com" };
  expect(accessTo({ kubeconfig: second }, env).server.proxyUrl).toBe(env.HTTPS_PROXY);
  const kubeconfig = file("proxied", {
    clusters: [server("it", "api", { "proxy-url": "socks5://own.example.com" })],
    contexts: [context("it", "it")],
  });
  expect(accessTo({ kubeconfig, context: "it" }, env).server.proxyUrl).toBe("socks5://own.example.com");
  expect(() => accessTo({ kubeconfig: second }, { HTTPS_PROXY: "ftp://me:hunter2@example.com" })).toThrow(
    /^The proxy for the cluster "b" is not an http, https or socks5 URL.$/,
  );
});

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
