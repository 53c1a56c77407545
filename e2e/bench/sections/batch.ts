import { createInterface } from "node:readline";
import PQueue from "p-queue";
import { expect } from "vitest";
import { listAll, setting, type Bench, type Section } from "../bench";
import { count, cpuOf, poll, seconds } from "../figures";
import { fleetOf, yamlOf } from "../fleet";
import { relayed } from "../relay";

const CHANGES = setting("CHANGES", 1000);
const ROUNDS = setting("ROUNDS", 7);
const LATENCY_MS = 2;

/** The tools take turns to move one fleet to its next version, so each writes the same field of the same objects. */
export const batch: Section = async (bench) => {
  await bench.install("batch", CHANGES);
  let version = 1;
  const live = () => yamlOf(fleetOf("batch", CHANGES, () => version));
  const next = () => (version++, live());
  // kubectl takes the fields over once, uncounted, as the tool that deploys a fleet has long since done.
  await apply(bench, bench.cluster.kubeconfig, live());

  async function race(kubeconfig: string, where: string) {
    const [theirs, applied, announced] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      theirs.push(await apply(bench, kubeconfig, next()));
      const ours = await approve(bench, kubeconfig, live(), next());
      applied.push(ours.applied);
      announced.push(ours.announced);
    }
    return [
      rowOf(`\`kubectl apply --server-side\`${where}`, theirs),
      rowOf(`Batch approval${where}`, applied),
      rowOf("The same, until its Events exist too", announced),
    ];
  }
  const near = await race(bench.cluster.kubeconfig, "");
  const far = await race((await relayed(bench.cluster.kubeconfig, LATENCY_MS)).kubeconfig, `, ${LATENCY_MS} ms away`);

  const removals = fleetOf("batch", CHANGES).map((object) => () => bench.cluster.admin.delete(object));
  await new PQueue({ concurrency: 24 }).addAll(removals);
  return [
    [`${count(CHANGES)} changes`, "Median", "Range", "Requests", "Own CPU time", "Control plane's"],
    ...near,
    ...far,
  ];
};

function rowOf(label: string, rounds) {
  const sorted = rounds.toSorted((a, b) => a.ms - b.ms);
  const { ms, requests, cpu, planeCpu } = sorted[Math.floor(rounds.length / 2)];
  const range = rounds.length > 1 ? `${seconds(sorted[0].ms)} to ${seconds(sorted.at(-1).ms)}` : "One run";
  return [label, seconds(ms), range, count(requests), seconds(cpu), seconds(planeCpu)];
}

async function apply({ kubectl, measure, fileOf }: Bench, kubeconfig: string, text: string) {
  const file = fileOf(text);
  const before = cpuOf(process.pid).children;
  const measured = await measure(() =>
    kubectl(["apply", "--server-side", "--force-conflicts", "-f", file], kubeconfig),
  );
  expect(measured.result.match(/serverside-applied/g)).toHaveLength(CHANGES);
  return { ...measured, cpu: cpuOf(process.pid).children - before };
}

/** On a new server, which tracks the fleet and has reviewed the changes, but has yet to write anything. */
async function approve({ cluster, serve, spent }: Bench, kubeconfig: string, live: string, next: string) {
  const { api, child, stop } = await serve({ kubeconfig });
  await api.push("batch", live);
  await api.push("batch", next);
  const items = (await listAll(api, "/reconciliations?state=pending")).map(({ id, digest }) => ({ id, digest }));
  expect(items).toHaveLength(CHANGES);
  const events = async () => {
    const { items, metadata } = await cluster.admin.send("GET", "/api/v1/events?limit=1");
    return items.length + (metadata.remainingItemCount ?? 0);
  };
  const [eventsBefore, cpuBefore] = [await events(), cpuOf(child.pid).own];

  // The log tells of each outcome once it is stored. Asking the API again and again would slow what is being timed.
  let ended = 0;
  createInterface(child.stderr).on("line", (line) => /"msg":"(Applied|The write failed)"/.test(line) && ended++);

  const soFar = await spent();
  const lap = async () => ({ cpu: cpuOf(child.pid).own - cpuBefore, ...(await soFar()) });
  await api.call("POST", "/reconciliations/approve", { items });
  await poll(10, () => ended >= CHANGES);
  const applied = await lap();
  await poll(100, async () => (await events()) >= eventsBefore + CHANGES);
  const announced = await lap();

  expect(await listAll(api, "/reconciliations?state=applied")).toHaveLength(CHANGES);
  expect((await api.get("/overview")).verdicts["in-sync"]).toBe(CHANGES);
  await stop();
  return { applied, announced };
}
