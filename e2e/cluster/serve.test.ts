import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../lib/sandbox/control-plane";
import { version } from "../../package.json";
import { apiClient } from "../support/api-client";
import { spawnDriftgate, startServe } from "../support/driftgate";
import { openEvents, signIn } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { kubeconfig } = cluster;
const manifest = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n---\n`;

function folder() {
  const dir = folderForTest();
  return dir;
}

async function run(args, env) {
  const { exited, output } = spawnDriftgate(args, { DRIFTGATE_PORT: "0", DRIFTGATE_DATA_DIR: folder(), ...env });
  return { status: await exited, output: output() };
}

/** With the token left for Driftgate to make, and manifests on stdin. */
async function serveStdin(args, stdin) {
  const running = spawnDriftgate(["serve", "--kubeconfig", kubeconfig, "-f", "-", ...args], {
    DRIFTGATE_ADMIN_TOKEN: "",
  });
  onTestFinished(() => running.child.kill("SIGKILL"));
  running.child.stdin.end(stdin);
  const [line] = await until("the link", () => /^.*"Ready"}$/m.exec(running.output()));
  const { signIn, tokenIn } = JSON.parse(line);
  const [url, token] = [new URL(signIn).origin, readFileSync(tokenIn, "utf8").trim()];
  expect(running.output()).not.toContain(token);
  return { ...running, url, token, api: apiClient(url, token) };
}

test("--version and --help succeed", async () => {
  expect(await run(["--version"])).toEqual({ status: 0, output: `${version}\n` });
  expect(await run(["serve", "--help"])).toEqual({ status: 0, output: expect.stringContaining("DRIFTGATE_DATA_DIR") });
});

test.each([
  [["serve"], /Choose a cluster/],
  [["serve", "--kubeconfg", "x"], /unknown option.*--kubeconfig/],
  [["serve", "--in-cluster", "--context", "x"], /cannot be used with/],
  [["serve", "--context", "x", "--port", "http"], /0 to 65535/],
  [["serve", "--context", "x", "--host", ""], /must not be empty/],
  [["serve", "--context", "x", "--public-url", "https://example.com/gate"], /no path/],
  [["serve", "--kubeconfig", "no-such-file"], /no-such-file/],
  [["serve", "--kubeconfig", kubeconfig, "--context", "no-such-context"], /no-such-context/],
])("%j is one line of error", async (args, message) => {
  const { status, output } = await run(args, { KUBECONFIG: kubeconfig });
  expect(output).toMatch(/^error: [^\n]+\n$/);
  expect(output).toMatch(message);
  expect(status).toBe(2);
});

test("a taken port is reported before the cluster is even looked for", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => other.close());
  await once(other, "listening");
  const { output } = await run(["serve", "--kubeconfig", "no-such-file"], {
    DRIFTGATE_PORT: `${other.address().port}`,
  });
  expect(output).toMatch(/^error: Port \d+ on 127.0.0.1 is already in use.*--port\.\n$/);
});

test.each([
  ["does not parse", "kind: a: b\n"],
  ["is there twice", manifest("a")],
])("a manifest that %s is named by file and line, and nothing is served", async (_, bad) => {
  const file = join(folder(), "app.yaml");
  writeFileSync(file, manifest("a") + bad);
  const { status, output } = await run(["serve", "--kubeconfig", kubeconfig, "-f", file]);
  expect(output).toMatch(/^error: .*app\.yaml, document 2, line 5: /m);
  expect(output).not.toContain("running at");
  expect(status).toBe(2);
});

test("a restart keeps the link, sessions, rules and decisions, and orphans what the files dropped", async () => {
  const namespace = await cluster.namespace("serve");
  const args = ["-n", namespace, "--data-dir", folder(), "--port", `${await freePort()}`];
  const first = await serveStdin(args, manifest("kept") + manifest("dropped"));
  const rules = [{ compare: "ignore", paths: ["data.tuned"] }];
  await first.api.call("PUT", "/sources/files", { type: "push", namespace, rules });
  await first.api.approve(await first.api.reconciliation({ name: "dropped" }));
  const { id, digest } = await first.api.reconciliation({ name: "kept" });
  await first.api.call("POST", `/reconciliations/${id}/reject`, { digest });
  const session = await signIn(first);
  const events = await openEvents(first, session);

  first.child.kill("SIGTERM");
  await events.ended;
  expect(await first.exited).toBe(0);
  const second = await serveStdin(args, manifest("kept"));

  expect(second.token).toBe(first.token);
  expect((await fetch(`${second.url}/api/v1/overview`, { headers: session })).status).toBe(200);
  expect(await second.api.get("/sources/files")).toMatchObject({ rules });
  expect(await second.api.reconciliation({ name: "kept" })).toMatchObject({ id, state: "rejected" });
  expect(await second.api.object({ name: "dropped" })).toMatchObject({ namespace, verdict: "orphaned" });
  second.child.kill("SIGINT");
  expect(await second.exited).toBe(0);
});

test("an approval that was waiting is not written once the files have dropped its object", async () => {
  const namespace = `${await cluster.namespace("serve")}-later`;
  const args = ["-n", namespace, "--data-dir", folder()];
  const first = await serveStdin(args, manifest("kept") + manifest("dropped"));
  const waiting = [];
  for (const name of ["kept", "dropped"]) {
    const { id, digest } = await first.api.reconciliation({ name });
    await first.api.call("POST", `/reconciliations/${id}/approve`, { digest });
    waiting.push(`/reconciliations/${id}`);
  }
  first.child.kill("SIGTERM");
  await first.exited;
  await cluster.admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });

  const { api } = await serveStdin(args, manifest("kept"));
  await until("the write", async () => (await api.get(waiting[0])).state === "applied");
  expect((await api.get(waiting[1])).state).toBe("withdrawn");
});

test("a new namespace is taken only together with the files", async () => {
  const [namespace, other] = [await cluster.namespace("serve"), await cluster.namespace("serve")];
  const [dataDir, file] = [folder(), join(folder(), "app.yaml")];
  const first = await serveStdin(["-n", namespace, "--data-dir", dataDir], manifest("old"));
  first.child.kill("SIGTERM");
  await first.exited;

  writeFileSync(file, manifest("new") + manifest(`new, namespace: ${other}`));
  const refused = await run(["serve", "--kubeconfig", kubeconfig, "--data-dir", dataDir, "-n", other, "-f", file]);
  expect(refused).toEqual({ status: 2, output: expect.stringMatching(/^error: .*app\.yaml, document 2/m) });

  const { api } = await serveStdin(["-n", other, "--data-dir", dataDir], manifest("new"));
  const { items } = await api.get("/reconciliations");
  expect(items.sort((a, b) => a.state.localeCompare(b.state))).toMatchObject([
    { state: "pending", object: { namespace: other, name: "new" } },
    { state: "withdrawn", object: { namespace, name: "old" } },
  ]);
});

test("with its cluster unreachable and behind a proxy, it serves pages, and keeps its data folder to itself", async () => {
  const config = JSON.parse(readFileSync(kubeconfig, "utf8"));
  config.clusters[0].cluster.server = `https://127.0.0.1:${await freePort()}`;
  const unreachable = join(folder(), "kubeconfig");
  writeFileSync(unreachable, JSON.stringify(config));
  const origin = "https://driftgate.example";
  const server = await startServe({ kubeconfig: unreachable, env: { DRIFTGATE_PUBLIC_URL: origin } });
  onTestFinished(() => server.stop());

  const pushed = await server.api.push("shop", manifest("a"));
  expect(pushed).toMatchObject({ url: `${origin}/revisions/${pushed.revisionId}`, counts: { unknown: 1 } });
  expect((await server.api.get("/overview")).clusters).toMatchObject([{ problem: expect.any(String) }]);
  const { cookie } = await signIn(server);
  expect(cookie).toMatch(/^__Host-/);
  expect((await fetch(server.url, { headers: { cookie, origin }, redirect: "manual" })).status).toBe(200);
  expect(server.output()).toContain(config["current-context"]);
  expect(server.output()).not.toContain(server.token);

  const second = await run(["serve", "--kubeconfig", kubeconfig, "--data-dir", server.dataDir]);
  expect(second).toEqual({ status: 2, output: expect.stringMatching(/^error: .* is in use by another Driftgate/m) });
});
