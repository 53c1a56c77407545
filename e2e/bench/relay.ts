import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/**
 * A kubeconfig that leads through a relay on loopback, until the section ends. The relay counts what the API server
 * sends, and holds it back for `delayMs`.
 */
export async function relayed(original: string, delayMs = 0) {
  const config = JSON.parse(readFileSync(original, "utf8"));
  const { cluster } = config.clusters[0];
  const port = Number(new URL(cluster.server).port);
  const later = (act: () => unknown) => (delayMs > 0 ? setTimeout(act, delayMs) : act());
  let received = 0;
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const socket of [near, far]) socket.on("error", () => undefined);
    near.on("close", () => far.destroy()).pipe(far);
    far.on("close", () => later(() => near.end()));
    far.on("data", (bytes) => {
      received += bytes.length;
      later(() => near.write(bytes));
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());

  cluster.server = `https://127.0.0.1:${relay.address().port}`;
  const kubeconfig = `${original}.${relay.address().port}`;
  writeFileSync(kubeconfig, JSON.stringify(config), { mode: 0o600 });
  return { kubeconfig, received: () => received };
}
