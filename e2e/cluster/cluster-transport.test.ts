import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createConnection, createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { connectCluster, linkTo } from "../../lib/cluster/connect";
import { accessTo } from "../../lib/cluster/kubeconfig";
import { Transport } from "../../lib/cluster/transport";
import { refOf } from "../../lib/manifest/identity";
import { configMap, connect } from "../support/connection";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const ABSENT = refOf(configMap("default", "absent"));
const readMany = (connection, count) => Promise.all(Array.from({ length: count }, () => connection.read(ABSENT)));

test("a burst of requests shares a few connections", async () => {
  const proxy = await faultyProxy(cluster.kubeconfig);
  expect(await readMany(connect(proxy.kubeconfigFor()), 200)).toEqual(Array(200).fill({ kind: "missing" }));
  // 32 in flight, and the watch on CRDs.
  expect(proxy.connections()).toBeLessThanOrEqual(33);
});

test("proxy-url is tunnelled through, with its password, over connections that are kept", async () => {
  const config = JSON.parse(readFileSync(cluster.kubeconfig, "utf8"));
  const { port } = new URL(config.clusters[0].cluster.server);
  const tunnels = [];
  const proxy = createServer().on("connect", ({ headers }, socket) => {
    if (headers["proxy-authorization"] !== `Basic ${btoa("me:hunter2")}`) return socket.end("HTTP/1.1 407 No\r\n\r\n");
    tunnels.push(socket);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, createConnection(Number(port), "127.0.0.1"), socket, () => undefined);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const file = join((await faultyProxy(cluster.kubeconfig)).dir, "proxied");
  onTestFinished(() => void (proxy.close(), tunnels.forEach((socket) => socket.destroy())));
  function through(login) {
    config.clusters[0].cluster["proxy-url"] = `http://${login}@127.0.0.1:${proxy.address().port}`;
    writeFileSync(file, JSON.stringify(config));
    return connect(file);
  }

  expect(await readMany(through("me:hunter2"), 100)).toEqual(Array(100).fill({ kind: "missing" }));
  expect(tunnels.length).toBeLessThanOrEqual(33);
  const { message } = await through("me:hunter3").read(ABSENT);
  expect(message).toContain("407");
  expect(message).not.toContain("hunter3");
});

test("a socks5 proxy-url carries only TLS, over connections that are kept", async () => {
  const config = JSON.parse(readFileSync(cluster.kubeconfig, "utf8"));
  const { port } = new URL(config.clusters[0].cluster.server);
  const [tunnels, firstBytes] = [[], new Set()];
  const proxy = createTcpServer(async (socket) => {
    tunnels.push(socket.on("error", () => undefined));
    // It takes the greeting with no login, and then the address.
    for (const answer of [Buffer.from("0500", "hex"), Buffer.from("05000001000000000000", "hex")]) {
      await once(socket, "data");
      socket.write(answer);
    }
    socket.once("data", (data) => firstBytes.add(data[0]));
    pipeline(socket, createConnection(Number(port), "127.0.0.1"), socket, () => undefined);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const file = join((await faultyProxy(cluster.kubeconfig)).dir, "socks");
  config.clusters[0].cluster["proxy-url"] = `socks5://127.0.0.1:${proxy.address().port}`;
  writeFileSync(file, JSON.stringify(config));
  onTestFinished(() => void (proxy.close(), tunnels.forEach((socket) => socket.destroy())));

  expect(await readMany(connect(file), 100)).toEqual(Array(100).fill({ kind: "missing" }));
  expect(tunnels.length).toBeLessThanOrEqual(33);
  const TLS_HANDSHAKE = 0x16;
  expect([...firstBytes]).toEqual([TLS_HANDSHAKE]);

  config.clusters[0].cluster["tls-server-name"] = "other.example";
  writeFileSync(file, JSON.stringify(config));
  expect((await connect(file).read(ABSENT)).message).toMatch(/other\.example.* is not in the cert/);
});

test("a connection that may no longer write sends only dry runs, whoever it acts as", async () => {
  const namespace = await cluster.namespace();
  const connection = linkTo({ kubeconfig: cluster.kubeconfig }).connect(() => false);
  onTestFinished(() => connection.close());
  const object = configMap(namespace, "a");
  expect((await connection.create(object, { dryRun: true })).kind).toBe("accepted");
  for (const each of [connection, connection.actingAs({ namespace, name: "default" })])
    expect((await each.create(object, { dryRun: false })).doubt.cause).toBe("outage");
  expect(await cluster.audit.writes({ namespace })).toEqual([]);
});

test("a write goes again after a 429, but never after it may have arrived", async () => {
  const [namespace, proxy] = await Promise.all([cluster.namespace(), faultyProxy(cluster.kubeconfig)]);
  const connection = connect(proxy.kubeconfigFor());
  const posts = () => proxy.requests.filter(({ method }) => method === "POST").length;

  proxy.setFault(
    ({ method }, response) =>
      method === "POST" && posts() === 1 && answerStatus(response, 429, "slow down", { "retry-after": "1" }),
  );
  expect((await connection.create(configMap(namespace, "a"), { dryRun: false })).kind).toBe("accepted");
  expect(posts()).toBe(2);

  proxy.setFault(({ method }, response) => method === "POST" && response.destroy());
  expect((await connection.create(configMap(namespace, "b"), { dryRun: false })).doubt.cause).toBe("outage");
  expect(posts()).toBe(3);
  expect(connection.problem()).toBeNull();
});

describe("credentials", () => {
  async function demanding(token: () => string) {
    const proxy = await faultyProxy(cluster.kubeconfig);
    proxy.setFault(
      ({ headers }, response) => headers.authorization !== `Bearer ${token()}` && answerStatus(response, 401, "no"),
    );
    return proxy;
  }
  const plugin = (script) => ({
    exec: { apiVersion: "client.authentication.k8s.io/v1", command: process.execPath, args: ["-e", script] },
  });

  test("a token file is trimmed, and read again once its token is turned down", async () => {
    let token = "first";
    const proxy = await demanding(() => token);
    writeFileSync(join(proxy.dir, "token"), "first\n");
    const connection = connect(proxy.kubeconfigFor({ tokenFile: "token" }));
    expect(await connection.read(ABSENT)).toEqual({ kind: "missing" });

    token = "second";
    expect((await connection.read(ABSENT)).message).toContain("does not accept the credentials");
    writeFileSync(join(proxy.dir, "token"), "second\n");
    await until("the new token", async () => (await connection.read(ABSENT)).kind === "missing");
  });

  test("a plugin runs once for many requests", async () => {
    const proxy = await demanding(() => "from-plugin");
    const runs = join(proxy.dir, "runs");
    const script = `fs.appendFileSync(${JSON.stringify(runs)}, JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind);
      console.log('{"status": {"token": "from-plugin"}}')`;
    expect(await readMany(connect(proxy.kubeconfigFor(plugin(script))), 30)).toEqual(
      Array(30).fill({ kind: "missing" }),
    );
    expect(readFileSync(runs, "utf8")).toBe("ExecCredential");
  });

  test("impersonation covers groups", async () => {
    const config = JSON.parse(readFileSync(cluster.kubeconfig, "utf8"));
    const file = join((await faultyProxy(cluster.kubeconfig)).dir, "impersonating");
    for (const [groups, kind] of [
      [[], "failed"],
      [["other", "system:masters"], "missing"],
    ]) {
      Object.assign(config.users[0].user, { as: "someone", "as-groups": groups });
      writeFileSync(file, JSON.stringify(config));
      expect((await connect(file).read(ABSENT)).kind).toBe(kind);
    }
  });

  test("impersonation covers the uid and extras, as the API server reads them", async () => {
    const config = JSON.parse(readFileSync(cluster.kubeconfig, "utf8"));
    const extra = { "example.com/reason": ["one", "two"] };
    Object.assign(config.users[0].user, {
      as: "someone",
      "as-uid": "42",
      "as-groups": ["sre"],
      "as-user-extra": extra,
    });
    const file = join((await faultyProxy(cluster.kubeconfig)).dir, "impersonating");
    writeFileSync(file, JSON.stringify(config));
    const transport = new Transport(accessTo({ kubeconfig: file }), () => undefined);
    onTestFinished(() => transport.close());
    const { body } = await transport.send({
      method: "POST",
      path: "/apis/authentication.k8s.io/v1/selfsubjectreviews",
      body: { type: "application/json", text: "{}" },
    });
    const groups = ["sre", "system:authenticated"];
    expect(body.status.userInfo).toEqual({ username: "someone", uid: "42", groups, extra });
  });

  test("plain HTTP gets no token unless the cluster is marked insecure", async () => {
    const proxy = await demanding(() => "hunter2");
    expect((await connect(proxy.kubeconfigFor({ token: "hunter2" }, {})).read(ABSENT)).kind).toBe("failed");
    expect((await connect(proxy.kubeconfigFor({ token: "hunter2" })).read(ABSENT)).kind).toBe("missing");
  });

  test.each([
    ["a server that repeats it", { token: "hunter2" }],
    ["a token that is no header", { token: "hunter2\nx" }],
    ["a plugin that prints it bare", plugin("console.log('hunter2')")],
    ["a plugin that fails with it", plugin("console.error('hunter2'); process.exit(1)")],
  ])("no error carries the token: %s", async (_, user) => {
    const proxy = await faultyProxy(cluster.kubeconfig);
    proxy.setFault(({ headers }, response) => answerStatus(response, 500, `bad ${headers.authorization}`));
    const connection = connect(proxy.kubeconfigFor(user));
    const read = await connection.read(ABSENT);
    expect(read.kind).toBe("failed");
    expect(`${read.message} ${connection.problem()}`).not.toContain("hunter2");
  });

  test("an unusable kubeconfig is refused in words, without its text", async () => {
    const proxy = await faultyProxy(cluster.kubeconfig);
    const kubeconfig = proxy.kubeconfigFor();
    expect(() => connectCluster({ kubeconfig, context: "prod" })).toThrow('has no context "prod". It has: proxy.');
    expect(() => connectCluster({ kubeconfig: `${kubeconfig}.absent` })).toThrow("no such file");
    writeFileSync(kubeconfig, "users:\n- user: {token: hunter2\n");
    expect(() => connectCluster({ kubeconfig })).toThrow(/cannot be read: it is not one valid YAML document.$/);
  });
});
