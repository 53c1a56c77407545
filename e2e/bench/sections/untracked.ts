import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";
import { LARGE, setting, type Section } from "../bench";
import { count, memoryOf, seconds, size } from "../figures";

const TRACKED = [10, 100, setting("TRACKED", 1000)];

/** Small sources in the large fleet's namespaces, and of its kinds. */
export const untracked: Section = async (bench) => {
  await bench.install("fleet", LARGE);
  const rows = [];
  for (const tracked of TRACKED) {
    const release = await bench.install("few", tracked);
    const meter = await meterOn(bench.cluster.kubeconfig);
    const server = await bench.serve({ kubeconfig: meter.kubeconfig });
    const { ms, requests } = await bench.review(server, release);
    const { peak } = memoryOf(server.child.pid);
    rows.push([count(tracked), seconds(ms), count(requests), size(meter.received()), size(peak)]);
    await server.stop();
  }
  return [[`Tracked, among ${count(LARGE)} others`, "First review", "Requests", "Received", "Peak memory"], ...rows];
};

/** A kubeconfig that leads through a relay on loopback, which counts the bytes that the API server sends. */
async function meterOn(original: string) {
  const config = JSON.parse(readFileSync(original, "utf8"));
  const { cluster } = config.clusters[0];
  const { port } = new URL(cluster.server);
  let received = 0;
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: Number(port), host: "127.0.0.1", noDelay: true });
    pipeline(near, far, near, () => undefined);
    far.on("data", (bytes) => (received += bytes.length));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());

  cluster.server = `https://127.0.0.1:${relay.address().port}`;
  const kubeconfig = `${original}.metered`;
  writeFileSync(kubeconfig, JSON.stringify(config), { mode: 0o600 });
  return { kubeconfig, received: () => received };
}
