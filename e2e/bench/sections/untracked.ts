import { LARGE, setting, type Section } from "../bench";
import { count, memoryOf, seconds, size } from "../figures";
import { relayed } from "../relay";

const TRACKED = [10, 100, setting("TRACKED", 1000)];

/** Small sources in the large fleet's namespaces, and of its kinds. */
export const untracked: Section = async (bench) => {
  await bench.install("fleet", LARGE);
  const rows = [];
  for (const tracked of TRACKED) {
    const release = await bench.install("few", tracked);
    const meter = await relayed(bench.cluster.kubeconfig);
    const server = await bench.serve({ kubeconfig: meter.kubeconfig });
    const { ms, requests } = await bench.review(server, release);
    const { peak } = memoryOf(server.child.pid);
    rows.push([count(tracked), seconds(ms), count(requests), size(meter.received()), size(peak)]);
    await server.stop();
  }
  return [[`Tracked, among ${count(LARGE)} others`, "First review", "Requests", "Received", "Peak memory"], ...rows];
};
