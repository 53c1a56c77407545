import { onTestFinished } from "vitest";
import { removeFolder, temporaryFolder } from "../../support/temporary-folder";
import { LARGE, OBJECTS, type Section } from "../bench";
import { count, memoryOf, poll, seconds, size, timed, times } from "../figures";
import { handEdit, settledConfigMaps, verdictOf } from "./review";

/** The first review of the large fleet, and then a restart on its data. */
export const large: Section = async (bench) => {
  const release = await bench.install("fleet", LARGE);
  const dataDir = temporaryFolder();
  onTestFinished(() => removeFolder(dataDir));
  const server = await bench.serve({ dataDir });
  const first = await bench.review(server, release);
  const { peak } = memoryOf(server.child.pid);
  const stopped = await timed(() => server.stop());

  const [edited] = settledConfigMaps(1);
  await handEdit(bench, edited, "edited");
  const soFar = await bench.spent();
  const { ms: readyMs, result: restarted } = await timed(() => bench.serve({ dataDir }));
  // The edit shows that the queue is empty because its work is done, and not because it has yet to begin.
  await poll(250, async () => (await verdictOf(restarted, edited)) === "update");
  await poll(250, async () => /^driftgate_queue_depth.*"plan"} 0$/m.test(await metricsOf(restarted)));
  const current = await soFar();
  await handEdit(bench, edited, edited.data.version);

  const { firstReviewMs } = bench.earlier;
  return [
    [`${count(LARGE)} objects, 2% differ`, "Measured"],
    ["First review", seconds(first.ms)],
    [`Its time against that of ${count(OBJECTS)}`, firstReviewMs ? times(first.ms / firstReviewMs) : "needs `review`"],
    ["API server requests for it", count(first.requests)],
    ["Peak memory", size(peak)],
    ["Restart: stopping", seconds(stopped.ms)],
    ["Restart: until it is ready", seconds(readyMs)],
    ["Restart: until every plan is current", seconds(current.ms)],
    ["Restart: API server requests", count(current.requests)],
    ["Restart: peak memory", size(memoryOf(restarted.child.pid).peak)],
  ];
};

async function metricsOf({ url, token }) {
  return (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text();
}
