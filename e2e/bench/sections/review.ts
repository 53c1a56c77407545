import { setTimeout as sleep } from "node:timers/promises";
import { OBJECTS, type Bench, type Section, type Server } from "../bench";
import { count, memoryOf, millis, percentile, poll, seconds, size, timed, times } from "../figures";
import { differs, fleetOf } from "../fleet";
import { kubectlDiff } from "./diff";

/** Long enough for a request that a status update wrongly causes to be sent. */
const AFTERMATH_MS = 2000;
const FIRST_REVIEWS = 5;

export const review: Section = async (bench) => {
  const { cluster, earlier } = bench;
  const release = await bench.install("fleet", OBJECTS);
  // The two take turns, since a shared machine's speed drifts from minute to minute.
  const [theirs, ours] = [[], []];
  let server;
  while (ours.length < FIRST_REVIEWS) {
    await server?.stop();
    theirs.push(await kubectlDiff(bench, bench.fileOf(release.text)));
    server = await bench.serve();
    ours.push(await bench.review(server, release));
  }
  const spread = (figures: number[], print) =>
    `${print(percentile(figures, 50))} (${print(Math.min(...figures))} to ${print(Math.max(...figures))})`;
  const [theirMs, ourMs] = [theirs, ours].map((runs) => runs.map(({ ms }) => ms));
  const again = await bench.review(server, release);
  earlier.firstReviewMs = percentile(ourMs, 50);

  const queues = fleetOf("fleet", OBJECTS)
    .filter(({ kind }) => kind === "Queue")
    .slice(0, 500);
  const churn = await bench.measure(async () => {
    for (const queue of queues)
      await cluster.admin.patch(queue, "merge", { status: { depth: 1 } }, { subresource: "status" });
    await sleep(AFTERMATH_MS);
  });

  const drifts = [];
  for (const object of settledConfigMaps(21)) drifts.push(await timeToDrift(bench, server, object));

  return [
    [`${count(OBJECTS)} objects, 2% differ`, "Measured"],
    ["`kubectl diff`, median and range", spread(theirMs, seconds)],
    ["First review", spread(ourMs, seconds)],
    [
      "Its speed against the `kubectl diff` before it",
      spread(
        ourMs.map((ms, n) => theirMs[n] / ms),
        times,
      ),
    ],
    ["API server requests for it", count(Math.max(...ours.map(({ requests }) => requests)))],
    ["The same push again", seconds(again.ms)],
    ["Requests for that", count(again.requests)],
    [`Requests caused by ${queues.length} status updates`, count(churn.requests)],
    ["Hand edit to visible drift, median", millis(percentile(drifts, 50))],
    ["Peak memory", size(memoryOf(server.child.pid).peak)],
  ];
};

export function settledConfigMaps(most: number) {
  return fleetOf("fleet", OBJECTS)
    .filter(({ kind }, n) => kind === "ConfigMap" && !differs(n))
    .slice(0, most);
}

export function handEdit({ cluster }: Bench, configMap, version: string) {
  return cluster.admin.patch(configMap, "merge", { data: { version } }, { manager: "kubectl-edit" });
}

export async function verdictOf({ api }: Server, { kind, metadata: { name, namespace } }) {
  return (await api.get(`/objects?${new URLSearchParams({ kind, name, namespace })}`)).items[0].verdict;
}

/** From the API server's answer to the edit. The edit is undone afterwards. */
async function timeToDrift(bench: Bench, server: Server, configMap) {
  const until = (verdict: string) => poll(2, async () => (await verdictOf(server, configMap)) === verdict);
  await handEdit(bench, configMap, "edited");
  const { ms } = await timed(() => until("update"));
  await handEdit(bench, configMap, configMap.data.version);
  await until("in-sync");
  return ms;
}
