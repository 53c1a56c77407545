import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startCommand } from "../support/command";
import { startServe } from "../support/driftgate";
import { configMap } from "../support/engine";
import { coloured, reviewServer } from "../support/review-api";
import { reviewedSource } from "../support/reviewed-source";
import { until } from "../support/until";

const { cluster, admin, server, api, sourceOf } = reviewServer();
const textAt = async (url, token) =>
  (await fetch(url, { headers: token && { authorization: `Bearer ${token}` } })).text();

const GROUP = "leaks.example.com";
const object = (properties) => ({ type: "object", properties });
const SPEC = object({
  unlock: { type: "string", format: "password", maxLength: 20, pattern: "^[a-z-]+$" },
  colour: { type: "string" },
  peers: { type: "array", items: { type: "string" }, "x-kubernetes-list-type": "set" },
});
const CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `safes.${GROUP}` },
  spec: {
    group: GROUP,
    scope: "Namespaced",
    names: { kind: "Safe", plural: "safes" },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: object({ spec: SPEC }) } }],
  },
};
const safe = (name, spec) => ({ apiVersion: `${GROUP}/v1`, kind: "Safe", metadata: { name }, spec });

test("links and Markdown hold no credential, a reviewer sees them, and the log holds no value", async () => {
  await admin.apply(CRD, { manager: "kubectl" });
  const version = (word) => [
    configMap("settings", {
      "app.ini": `colour = plain-${word}\npassword = canary-${word}\n`,
      token: `canary-${word}`,
    }),
    safe("safe", { unlock: `canary-${word}`, colour: `plain-${word}`, peers: [`plain-${word}`] }),
  ];
  const { source, open, push: pushWith } = await sourceOf([coloured("first", "blue")]);
  const [namespace, push] = [source, (objects) => pushWith(objects, { prune: true })];
  const old = [...version("old"), safe("gone", { unlock: "canary-gone" })];
  for (const each of old) {
    const placed = { ...each, metadata: { ...each.metadata, namespace } };
    await until("the kind to be served", () => admin.apply(placed, { manager: "kubectl" }).catch(() => false));
  }
  await until("all to be in sync", async () => (await push(old)).counts["in-sync"] === old.length);
  const manifests = [...version("new"), safe("refused", { unlock: "canary-123" })];
  const { revisionId } = await push(manifests);

  const linkTo = async (subject) => (await api.call("POST", "/shares", subject)).url;
  const apiOf = (link) => link.replace("/share/", "/api/v1/shared/");
  const markdownOf = (path) => textAt(`${server.url}/api/v1/${path}/export?format=markdown`, server.token);
  const whole = await linkTo({ revisionId });
  const leaving = [await textAt(whole), await textAt(apiOf(whole)), await markdownOf(`revisions/${revisionId}`)];
  expect(leaving[2]).toMatch(/Not planned \(invalid\).*<masked>/);
  for (const name of ["settings", "safe", "gone"]) {
    const { id, plan } = await open(name);
    expect(JSON.stringify(plan)).toContain("canary-");
    const link = await linkTo({ reconciliationId: id });
    const texts = [link, apiOf(link), `${whole}?reconciliation=${id}`, `${apiOf(whole)}/reconciliations/${id}`];
    const shown = [...(await Promise.all(texts.map((url) => textAt(url)))), await markdownOf(`reconciliations/${id}`)];
    if (name === "gone") for (const text of shown) expect(text).not.toContain("canary");
    else leaving.push(...shown);
  }
  const env = { DRIFTGATE_SERVER: server.url, DRIFTGATE_TOKEN: server.token };
  // A preview leaves out what is pending already.
  const previewed = version("newer");
  for (const args of [
    ["push", source, "--preview"],
    ["diff", "--kubeconfig", cluster.kubeconfig, "-n", namespace],
  ])
    leaving.push((await startCommand([...args, "-o", "markdown"], env, previewed).result).stdout);

  for (const text of leaving) {
    expect(text).not.toContain("canary");
    expect(text).toContain("plain-new");
    expect(text).toContain("masked, changed");
  }
  expect(server.output()).toContain('"path":"spec.peers[*]"');
  expect(server.output()).not.toMatch(/canary|plain-/);
}, 90_000);

test("a server whose log nobody reads goes on, counts what it drops, and stops when told", async () => {
  const own = await startServe({ kubeconfig: cluster.kubeconfig });
  onTestFinished(() => own.stop("SIGKILL"));
  const many = (value) =>
    configMap("many", Object.fromEntries([...Array(4000).keys()].map((n) => [`key-${n}`, value])));
  const { push } = await reviewedSource(cluster, own.api, [many("0")], [many("0")]);
  const dropped = async () =>
    Number(/^driftgate_log_lines_dropped_total (\d+)/m.exec(await textAt(`${own.url}/metrics`, own.token))[1]);
  let round = 0;
  async function stall() {
    const before = await dropped();
    own.child.stderr.pause();
    await until("lines to be dropped", async () => (await push([many(String(++round))]), (await dropped()) > before));
  }

  await stall();
  own.child.stderr.resume();
  const [, said] = await until("the count in the log", () => /"dropped":(\d+)/.exec(own.output()));
  expect(Number(said)).toBe(await dropped());

  await stall();
  own.child.kill("SIGTERM");
  await until("the server to end", () => own.child.exitCode !== null);
  expect(own.child.exitCode).toBe(0);
}, 90_000);

test("output reaches a pipe whole, and a closed pipe changes no exit code", async () => {
  const script = ["-c", '"$0" lib/cli/bin.js config schema | { sleep 2; cat; }', process.execPath];
  expect(JSON.parse((await promisify(execFile)("sh", script)).stdout)).toHaveProperty("properties.sources");

  const { source } = await sourceOf([coloured("a", "blue")]);
  const env = { DRIFTGATE_SERVER: server.url, DRIFTGATE_TOKEN: server.token };
  const { child, result } = startCommand(["push", source, "--wait", "--timeout", "1"], env, [coloured("a", "red")]);
  for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
  expect((await result).code).toBe(3);
}, 60_000);
