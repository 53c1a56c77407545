import PQueue from "p-queue";
import { expect } from "vitest";
import { listAll, setting, type Bench, type Section } from "../bench";
import { count, cpuOf, poll, seconds } from "../figures";
import { fleetOf, yamlOf } from "../fleet";

const CHANGES = setting("CHANGES", 1000);
const ROUNDS = setting("ROUNDS", 3);

/** The tools take turns to move one fleet to its next version, so each writes the same field of the same objects. */
export const batch: Section = async (bench) => {
  await bench.install("batch", CHANGES);
  const versionAt = (version: number) => yamlOf(fleetOf("batch", CHANGES, () => version));
  // kubectl takes the fields over once, uncounted, as the tool that deploys a fleet has long since done.
  await apply(bench, versionAt(1));
  const [theirs, ours] = [[], []];
  for (let round = 1; round <= ROUNDS; round++) {
    theirs.push(await apply(bench, versionAt(2 * round)));
    ours.push(await approve(bench, versionAt(2 * round + 1)));
  }
  const removals = fleetOf("batch", CHANGES).map((object) => () => bench.cluster.admin.delete(object));
  await new PQueue({ concurrency: 24 }).addAll(removals);

  function row(label: string, rounds) {
    const sorted = rounds.toSorted((a, b) => a.ms - b.ms);
    const { ms, requests, cpu, planeCpu } = sorted[Math.floor(rounds.length / 2)];
    const range = `${seconds(sorted[0].ms)} to ${seconds(sorted.at(-1).ms)}`;
    return [label, seconds(ms), range, count(requests), seconds(cpu), seconds(planeCpu)];
  }
  return [
    [`${count(CHANGES)} changes`, "Median", "Range", "Requests", "Own CPU time", "Control plane's"],
    row("`kubectl apply --server-side`", theirs),
    row(
      "Batch approval, until all are `applied`",
      ours.map(({ applied }) => applied),
    ),
    row(
      "The same, until their Events exist too",
      ours.map(({ announced }) => announced),
    ),
  ];
};

async function apply({ kubectl, measure, fileOf }: Bench, text: string) {
  const file = fileOf(text);
  const before = cpuOf(process.pid).children;
  const measured = await measure(() => kubectl(["apply", "--server-side", "--force-conflicts", "-f", file]));
  expect(measured.result.match(/serverside-applied/g)).toHaveLength(CHANGES);
  return { ...measured, cpu: cpuOf(process.pid).children - before };
}

/** On a new server, which has reviewed the changes and has yet to write anything. */
async function approve({ cluster, serve, spent }: Bench, text: string) {
  const { api, child, stop } = await serve();
  await api.push("batch", text);
  const items = (await listAll(api, "/reconciliations?state=pending")).map(({ id, digest }) => ({ id, digest }));
  expect(items).toHaveLength(CHANGES);
  const events = async () => {
    const { items, metadata } = await cluster.admin.send("GET", "/api/v1/events?limit=1");
    return items.length + (metadata.remainingItemCount ?? 0);
  };
  const [eventsBefore, cpuBefore] = [await events(), cpuOf(child.pid).own];

  const soFar = await spent();
  const lap = async () => ({ cpu: cpuOf(child.pid).own - cpuBefore, ...(await soFar()) });
  await api.call("POST", "/reconciliations/approve", { items });
  await poll(
    100,
    async () => (await api.get("/reconciliations?state=approved&state=applying&limit=1")).items.length === 0,
  );
  const applied = await lap();
  await poll(100, async () => (await events()) >= eventsBefore + CHANGES);
  const announced = await lap();

  expect(await listAll(api, "/reconciliations?state=applied")).toHaveLength(CHANGES);
  expect((await api.get("/overview")).verdicts["in-sync"]).toBe(CHANGES);
  await stop();
  return { applied, announced };
}
