import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, get } from "node:https";
import { join } from "node:path";
import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { folderForTest } from "../../e2e/support/test-folder";
import { until } from "../../e2e/support/until";
import { Credentials } from "./credentials";

const accessOf = (user, server = {}) => ({
  name: "test",
  namespace: undefined,
  server: { name: "test", server: "https://127.0.0.1", skipTLSVerify: false, ...server },
  user: { name: "me", ...user },
});

function isRunning(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).trim().startsWith("Z");
  } catch {
    return false;
  }
}

test("a plugin that hangs ends with the connection, and so does what it started", async () => {
  const file = join(folderForTest(), "pids");
  const exec = { command: "sh", args: ["-c", `sleep 600 & echo $$ $! > "$0.new"; mv "$0.new" "$0"; wait`, file] };
  const closing = new AbortController();
  const credential = new Credentials(accessOf({ exec }), closing.signal).get();
  await until("the plugin to start", () => existsSync(file));
  const pids = readFileSync(file, "utf8").trim().split(" ");
  expect(pids.map(isRunning)).toEqual([true, true]);

  closing.abort();
  await expect(credential).rejects.toThrow("its credential plugin gave no answer");
  await until("both to end", () => !pids.some(isRunning));
});

test("a plugin that is not installed is named", async () => {
  const credentials = new Credentials(accessOf({ exec: { command: "no-such-plugin" } }), new AbortController().signal);
  await expect(credentials.get()).rejects.toThrow("no-such-plugin ENOENT");
});

test("an intermediate authority is trusted without its root, and a plugin's certificate is presented", async () => {
  const dir = folderForTest();
  const read = (name) => readFileSync(join(dir, name), "utf8");
  function issue(name, extension, by?) {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const signer = by ? ["-CA", `${by}.crt`, "-CAkey", `${by}.key`] : [];
    const args = [
      "req",
      "-x509",
      ...key,
      "-subj",
      `/CN=${name}`,
      "-addext",
      extension,
      ...signer,
      "-out",
      `${name}.crt`,
    ];
    execFileSync("openssl", args, { cwd: dir, stdio: "ignore" });
  }
  issue("root", "keyUsage=keyCertSign");
  issue("intermediate", "keyUsage=keyCertSign", "root");
  issue("server", "subjectAltName=IP:127.0.0.1", "intermediate");
  issue("client", "extendedKeyUsage=clientAuth", "root");
  const tls = { key: read("server.key"), cert: read("server.crt"), ca: read("root.crt"), requestCert: true };
  const server = createServer(tls, ({ socket }, response) =>
    response.setHeader("who", socket.getPeerCertificate().subject.CN).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const answer = JSON.stringify({
    status: { clientCertificateData: read("client.crt"), clientKeyData: read("client.key") },
  });
  const access = accessOf(
    { exec: { command: "printf", args: ["%s", answer] } },
    { caFile: join(dir, "intermediate.crt") },
  );
  const { options } = await new Credentials(access, new AbortController().signal).get();
  const [response] = await once(get({ host: "127.0.0.1", port: server.address().port, ...options }), "response");
  expect(response.headers.who).toBe("client");
});
