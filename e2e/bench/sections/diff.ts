import { expect } from "vitest";
import { spawnDriftgate } from "../../support/driftgate";
import { OBJECTS, type Bench, type Section } from "../bench";
import { count, seconds, times } from "../figures";

const COLLECTIONS = [
  ...["services", "configmaps", "secrets"].map((plural) => `/api/v1/${plural}`),
  ...["/apis/apps/v1/deployments", "/apis/bench.example.com/v1/queues"],
];

/** The two commands, each from its start to its exit, beside the least that any tool must do. */
export const diff: Section = async (bench) => {
  const { cluster, install, measure, kubectl, fileOf } = bench;
  const { text, changed } = await install("fleet", OBJECTS);
  const file = fileOf(text);

  const listing = await measure(async () => {
    for (const path of COLLECTIONS) await kubectl(["get", "--raw", path]);
  });

  const theirs = await kubectlDiff(bench, file);

  const ours = await measure(async () => {
    const { exited, output } = spawnDriftgate(["diff", "--kubeconfig", cluster.kubeconfig, "-f", file]);
    return { code: await exited, output: output() };
  });
  expect(ours.result.code, ours.result.output).toBe(1);
  expect(ours.result.output.match(/^update /gm)).toHaveLength(changed.length);

  const row = (label, { ms, requests }) => [label, seconds(ms), count(requests), times(theirs.ms / ms)];
  return [
    [`${count(OBJECTS)} objects, 2% differ`, "Time", "Requests", "Speed"],
    row("`kubectl diff --server-side`", theirs),
    row("`driftgate diff`", ours),
    row("Only listing the objects", listing),
  ];
};

export async function kubectlDiff({ measure, kubectl }: Bench, file: string) {
  const flags = ["--server-side", "--force-conflicts", "--concurrency=8"];
  const measured = await measure(() => kubectl(["diff", ...flags, "-f", file]).catch((error) => error));
  expect(measured.result.cause?.code, measured.result.message).toBe(1);
  return measured;
}
