import { once } from "node:events";
import { mkdtempSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createAuthority, issueCertificate } from "../../lib/gate/certificate-authority";
import { freePort } from "../../lib/sandbox/control-plane";
import { folderOf, startCommand } from "../support/command";
import { startConfigured, startServe } from "../support/driftgate";
import { applyGateManifest, installGate } from "../support/gate";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { kubeconfig } = cluster;
const GATE = { type: "gate", mode: "observe", failurePolicy: "Fail", namespaces: ["shop"], kinds: ["ConfigMap"] };
const write = (namespace) =>
  cluster.admin.create({ apiVersion: "v1", kind: "ConfigMap", metadata: { generateName: "settings-", namespace } });

async function callsTo({ url, token }) {
  const text = await (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text();
  return Number(/^driftgate_gate_duration_seconds_count (\d+)/m.exec(text)[1]);
}

async function handshake(port, ca, servername) {
  const socket = connect({ host: "127.0.0.1", port, ca, servername });
  await once(socket, "secureConnect");
  const { fingerprint256 } = socket.getPeerCertificate();
  socket.destroy();
  return fingerprint256;
}

let server, port;
const manifest = (...args) =>
  startCommand(["gate", "manifest", ...args], { DRIFTGATE_SERVER: server.url, DRIFTGATE_TOKEN: server.token }).result;

beforeAll(async () => {
  port = await freePort();
  server = await startConfigured({
    clusters: [{ name: "prod", kubeconfig }],
    logLevel: "debug",
    gatePort: port,
    gateUrl: `https://127.0.0.1:${port}`,
    gateService: "tools/driftgate",
    sources: [{ name: "declared", ...GATE }],
  });
});
afterAll(() => server?.stop());

test("the printed manifest, piped to kubectl, sends only the chosen kinds and namespaces, with their /scale", async () => {
  const [namespace, other] = [await cluster.namespace(), await cluster.namespace()];
  for (const each of [namespace, other])
    await cluster.kubectl(["create", "deployment", "web", "--image=web", "-n", each]);
  await server.api.call("PUT", "/sources/piped", { ...GATE, namespaces: [namespace], kinds: ["Deployment.apps"] });
  const { code, stdout } = await manifest("piped");
  expect(code).toBe(0);
  await cluster.kubectl(["apply", "-f", "-"], stdout);
  onTestFinished(() => cluster.kubectl(["delete", "-f", "-"], stdout));
  const scale = (where) => cluster.kubectl(["scale", "deployment", "web", "--replicas=0", "-n", where]);
  await until("a scale to be heard", async () => (await scale(namespace)) && callsTo(server));

  const before = await callsTo(server);
  await scale(other);
  await write(namespace);
  expect(await callsTo(server)).toBe(before);
  expect(server.output()).not.toContain(/admit\/piped\/(\w+)/.exec(stdout)[1]);
});

test("the API server itself leaves out other requesters", async () => {
  const namespace = await cluster.namespace();
  const requesters = ["system:serviceaccount:ops:*", "team-?", 'a.b"(c\\*'];
  const { remove } = await installGate(cluster, server, { ...GATE, namespaces: [namespace], requesters });
  onTestFinished(remove);
  async function isHeard(user, group = "people") {
    const before = await callsTo(server);
    const as = [`--as=${user}`, `--as-group=${group}`, "--as-group=system:masters"];
    await cluster.kubectl(["create", "configmap", "settings", "--dry-run=server", "-n", namespace, ...as]);
    return (await callsTo(server)) > before;
  }
  expect(await isHeard("system:serviceaccount:ops:operator")).toBe(true);
  expect(await isHeard("ann", "team-a")).toBe(true);
  expect(await isHeard('a.b"(c*')).toBe(true);
  expect(await isHeard("ann", "team-ab")).toBe(false);
  expect(await isHeard('axb"(c*')).toBe(false);
});

test("by Service, the certificate is good for the Service's name, or cert-manager is asked for the authority", async () => {
  const apply = async (...args) => {
    const { stdout } = await manifest("declared", "--by=service", ...args);
    return JSON.parse(await cluster.kubectl(["apply", "--dry-run=server", "-o", "json", "-f", "-"], stdout));
  };
  const { service, caBundle } = (await apply()).webhooks[0].clientConfig;
  expect(service).toMatchObject({ namespace: "tools", name: "driftgate", port: 443 });
  await handshake(port, atob(caBundle), "driftgate.tools.svc");

  const injected = await apply("--inject-ca-from=tools/gate");
  expect(injected.metadata.annotations["cert-manager.io/inject-ca-from"]).toBe("tools/gate");
  expect(injected.webhooks[0].clientConfig.caBundle).toBeUndefined();
});

test.each([
  [{ kinds: ["Deployment"] }, "does not serve Deployment. Did you mean Deployment.apps?"],
  [{ kinds: ["Uninstalled.example.org"] }, "Install its CRD first"],
  [{ kinds: ["Namespace"] }, "Namespace is cluster-scoped"],
  [{ namespaces: ["shop", "tools"] }, "Driftgate runs in tools"],
])("no manifest is printed for %j", async (settings, message) => {
  await server.api.call("PUT", "/sources/refused", { ...GATE, ...settings });
  expect(await manifest("refused")).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("a gate whose listener is off says so", async () => {
  const deaf = await startServe({ kubeconfig });
  onTestFinished(() => deaf.stop());
  await deaf.api.call("PUT", "/sources/deaf", GATE);
  expect((await deaf.api.get("/sources")).items[0].lastError).toContain("--gate-port");
  await expect(deaf.api.get("/sources/deaf/gate-manifest")).rejects.toThrow("listener is off");
  expect((await server.api.get("/sources/declared")).lastError).toBeNull();
});

test("a rotated certificate is served without a restart, and a broken one is not", async () => {
  const [folder, gatePort, namespace] = [folderForTest(), await freePort(), await cluster.namespace()];
  /** As the kubelet updates a mounted Secret. */
  function mount(authority, { cert, key }) {
    const data = mkdtempSync(join(folder, "..version"));
    for (const [name, text] of Object.entries({ "ca.crt": authority.cert, "tls.crt": cert, "tls.key": key }))
      writeFileSync(join(data, name), text);
    symlinkSync(data, join(folder, "..next"));
    renameSync(join(folder, "..next"), join(folder, "..data"));
  }
  const args = ["--gate-port", String(gatePort), "--gate-cert-dir", folder];
  await expect(startServe({ kubeconfig, args })).rejects.toThrow("The gate needs tls.crt and tls.key");

  for (const name of ["ca.crt", "tls.crt", "tls.key"]) symlinkSync(join("..data", name), join(folder, name));
  const [first, second] = [await createAuthority(), await createAuthority()];
  const issue = (authority) => issueCertificate(authority, ["127.0.0.1"]);
  mount(first, await issue(first));
  const mounted = await startServe({ kubeconfig, args });
  onTestFinished(() => mounted.stop());
  const { source } = await installGate(cluster, mounted, { ...GATE, namespaces: [namespace] });
  await write(namespace);

  const served = await handshake(gatePort, first.cert);
  mount(first, { ...(await issue(first)), key: second.key });
  await until("a warning", () => mounted.output().includes("tls.key is not the key of tls.crt"));
  expect(await handshake(gatePort, first.cert)).toBe(served);

  mount(second, await issue(second));
  await until("the new certificate", () => handshake(gatePort, second.cert).catch(() => false));
  onTestFinished(await applyGateManifest(cluster, await mounted.api.get(`/sources/${source}/gate-manifest`)));
  await write(namespace);
  expect(await callsTo(mounted)).toBe(2);
});

test("a server that starts on an empty database admits nothing before it has read its declared gates", async () => {
  const [namespace, authority] = [await cluster.namespace(), await createAuthority()];
  const { cert, key } = await issueCertificate(authority, ["127.0.0.1"]);
  const config = {
    clusters: [{ name: "prod", kubeconfig }],
    gatePort: await freePort(),
    gateCertDir: folderOf({ "ca.crt": authority.cert, "tls.crt": cert, "tls.key": key }),
    sources: [{ ...GATE, name: namespace, mode: "hold", namespaces: [namespace] }],
  };
  const start = () => startConfigured(config, { env: { DRIFTGATE_GATE_SECRET: "s".repeat(32) } });
  const first = await start();
  onTestFinished(await applyGateManifest(cluster, await first.api.get(`/sources/${namespace}/gate-manifest`)));
  await first.stop();

  const second = start();
  onTestFinished(async () => void (await (await second).stop()));
  const verdict = await until("a verdict", () =>
    write(namespace).then(
      () => "admitted",
      ({ status }) => status === 403 && "held",
    ),
  );
  expect(verdict).toBe("held");
});
