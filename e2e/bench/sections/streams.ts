import { once } from "node:events";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { OBJECTS, setting, type Section, type Server } from "../bench";
import { count, cpuOf, memoryOf, millis, percentile, poll, size } from "../figures";
import { handEdit, settledConfigMaps } from "./review";

const STREAMS = setting("STREAMS", 100);
/** Changes that come closer together than a stream's rest are merged into one event. */
const GAP_MS = 200 + 10 * STREAMS;

/** The same hand edits, first with one event stream open and then with many. Each has its own token, of a limited role. */
export const streams: Section = async (bench) => {
  const release = await bench.install("fleet", OBJECTS);
  const server = await bench.serve();
  await bench.review(server, release);
  const { pid } = server.child;
  const open = [];

  async function rowWith(total: number) {
    while (open.length < total) open.push(await openStream(server));
    await sleep(GAP_MS);
    const delays = [];
    const before = cpuOf(pid).own;
    for (const configMap of settledConfigMaps(5)) {
      for (const version of ["edited", configMap.data.version]) {
        await sleep(total > 1 ? GAP_MS : 200);
        const start = performance.now();
        await handEdit(bench, configMap, version);
        await poll(5, () => open.every(({ heardAt }) => heardAt > start));
        delays.push(Math.max(...open.map(({ heardAt }) => heardAt)) - start);
      }
    }
    const cpu = (cpuOf(pid).own - before) / delays.length;
    return [count(total), millis(percentile(delays, 50)), millis(cpu), size(memoryOf(pid).now)];
  }

  // The first round pays for compiling code, and for collecting the push's garbage.
  await rowWith(1);
  return [
    ["Open event streams", "Hand edit until all have heard, median", "CPU time for an edit", "Memory"],
    await rowWith(1),
    await rowWith(STREAMS),
  ];
};

async function openStream({ url, api }: Server) {
  const { token } = await api.call("POST", "/tokens", { name: "viewer", role: "viewer", sources: ["fleet"] });
  const request = get(`${url}/api/v1/events`, { headers: { authorization: `Bearer ${token}` } });
  onTestFinished(() => void request.destroy());
  const [response] = await once(request, "response");
  const stream = { heardAt: 0 };
  response.on("error", () => undefined);
  response.on("data", (bytes) => bytes.includes("reconciliations") && (stream.heardAt = performance.now()));
  return stream;
}
