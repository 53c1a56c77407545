import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { createAuthority, issueCertificate } from "../gate/certificate-authority";
import { Transport } from "./transport";

const authority = await createAuthority();
const base64 = (text) => Buffer.from(text).toString("base64");

/** A connection to a server that is certified as api.example, and answers with what it was shown. */
async function connect(cluster, user = {}) {
  const options = { requestCert: true, rejectUnauthorized: false };
  const server = createServer(
    { ...options, ...(await issueCertificate(authority, ["api.example"])) },
    (request, response) => {
      const { socket, headers } = request;
      const certificate = socket.getPeerCertificate().fingerprint256;
      response.end(JSON.stringify({ certificate, port: socket.remotePort, authorization: headers.authorization }));
    },
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const access = {
    server: { name: "test", server: `https://127.0.0.1:${server.address().port}`, ...cluster },
    user: { name: "someone", ...user },
  };
  const transport = new Transport(access, () => undefined);
  onTestFinished(() => (transport.close(), void server.close()));
  return () => transport.send({ path: "/" });
}

const trusting = { caData: base64(authority.cert), tlsServerName: "api.example" };

test.each([
  ["under its tls-server-name", trusting, "success"],
  ["under another name", { caData: trusting.caData }, "failure"],
  ["without its authority", { tlsServerName: "api.example" }, "failure"],
  ["with insecure-skip-tls-verify", { skipTLSVerify: true }, "success"],
])("a server's certificate, %s", async (_, cluster, kind) => {
  const send = await connect(cluster);
  expect(await send()).toMatchObject({ kind, ...(kind === "failure" && { message: expect.stringMatching(/cert/) }) });
});

test("a user's name and password are sent", async () => {
  const send = await connect(trusting, { username: "ops", password: "hunter2" });
  expect((await send()).body.authorization).toBe(`Basic ${base64("ops:hunter2")}`);
});

test("a client certificate keeps its connection until its files change", async () => {
  const folder = temporaryFolder();
  onTestFinished(() => (vi.useRealTimers(), removeFolder(folder)));
  const files = { certFile: join(folder, "tls.crt"), keyFile: join(folder, "tls.key") };
  async function rotate() {
    const { cert, key } = await createAuthority();
    writeFileSync(files.certFile, cert);
    writeFileSync(files.keyFile, key);
    return new X509Certificate(cert).fingerprint256;
  }
  const send = await connect(trusting, files);
  const sendLater = () => (vi.setSystemTime(Date.now() + 61_000), send());

  const first = await rotate();
  const { body } = await send();
  expect(body.certificate).toBe(first);
  expect((await sendLater()).body).toEqual(body);
  const second = await rotate();
  expect((await sendLater()).body.certificate).toBe(second);
});
