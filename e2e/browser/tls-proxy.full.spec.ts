import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { dirname } from "node:path";
import { pipeline } from "node:stream";
import { expect, test } from "playwright/test";
import { freePort } from "../../lib/sandbox/control-plane";
import { certificateOf } from "../../lib/sandbox/credentials";
import { configMap } from "../support/engine";
import { reviewedSource } from "../support/reviewed-source";
import { startTeam } from "../support/team";
import { startTestCluster } from "../support/test-cluster";

test.use({ ignoreHTTPSErrors: true });

/** As nginx does by default, it passes on its own target's name as the host. */
async function startTlsProxy(certificate, port) {
  const [cert, key] = [certificate, certificate.replace(/crt$/, "key")].map((file) => readFileSync(file));
  const proxy = createServer({ cert, key }, (incoming, outgoing) => {
    const forwarded = { host: `127.0.0.1:${port}`, "x-forwarded-proto": "https", "x-forwarded-for": "192.0.2.7" };
    const options = { port, host: "127.0.0.1", path: incoming.url, method: incoming.method };
    const upstream = request({ ...options, headers: { ...incoming.headers, ...forwarded } }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, outgoing, () => undefined);
    });
    pipeline(
      incoming,
      upstream.on("error", () => outgoing.destroy()),
      () => undefined,
    );
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return { url: `https://127.0.0.1:${proxy.address().port}`, stop: () => proxy.close().closeAllConnections() };
}

test("behind a proxy that ends TLS, someone follows a link, signs in, approves and sees the write", async ({
  page,
}) => {
  const [cluster, port] = [await startTestCluster({ controllers: false }), await freePort()];
  const proxy = await startTlsProxy(certificateOf(dirname(cluster.kubeconfig)), port);
  let team;
  try {
    const config = { publicUrl: proxy.url, trustedProxies: ["127.0.0.1"] };
    team = await startTeam({ kubeconfig: cluster.kubeconfig, port, config });
    team.provider.accounts.set("ann", { email: "ann@example.com", email_verified: true, groups: ["approvers"] });
    const app = await reviewedSource(
      cluster,
      team.api,
      [configMap("web", { mode: "new" })],
      [configMap("web", { mode: "old" })],
    );
    expect(app.url).toContain(proxy.url);

    const link = `${proxy.url}/reconciliations/${(await app.open("web")).id}`;
    await page.goto(link);
    await page.getByRole("link", { name: "Sign in with single sign-on" }).click();
    await page.getByLabel("Account").fill("ann");
    await page.getByRole("button", { name: "Continue" }).click();
    await expect(page).toHaveURL(link);
    const session = (await page.context().cookies()).find(({ name }) => name.startsWith("__Host-driftgate-session"));
    expect(session).toMatchObject({ secure: true, httpOnly: true });

    await page.getByRole("button", { name: "Approve 1 change" }).click();
    await expect(page.getByRole("status").filter({ hasText: "Applied" })).toBeVisible();
    expect(JSON.stringify(await team.api.get("/audit"))).toContain("192.0.2.7");
  } finally {
    await page.close();
    proxy.stop();
    await team?.stop();
    await cluster.stop();
  }
});
