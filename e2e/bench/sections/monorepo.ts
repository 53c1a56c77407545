import { execFile } from "node:child_process";
import { createHmac } from "node:crypto";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { startConfigured } from "../../support/driftgate";
import { countGitRuns, initRepository } from "../../support/repository";
import { folderForTest } from "../../support/test-folder";
import { listAll, setting, type Section } from "../bench";
import { count, cpuOf, poll, seconds, timed } from "../figures";

const SOURCES = setting("SOURCES", 200);
const ROUNDS = setting("ROUNDS", 7);
const FILES = 5;
const SECRET = "bench";

const map = (name, n) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data: { n: String(n) } });

/** From the webhook for a one-file commit to its plan, beside what git takes to clone that commit once. */
export const monorepo: Section = async ({ cluster }) => {
  const [repository, scratch] = [initRepository(folderForTest()), folderForTest()];
  const names = Array.from({ length: SOURCES }, (_, n) => `app-${n}`);
  const files = names.flatMap((name) =>
    Array.from({ length: FILES }, (_, n) => [`${name}/${n}.json`, map(`${name}-${n}`, 0)]),
  );
  repository.commit("First", Object.fromEntries(files));
  const [url, runs] = [`file://${repository.path}`, countGitRuns(scratch)];
  const common = { type: "git", url, namespace: "default", webhook: "hook", intervalSeconds: 3600 };
  const { api, child, stop, ...server } = await startConfigured(
    {
      clusters: [{ name: "bench", kubeconfig: cluster.kubeconfig }],
      credentials: { hook: { type: "webhook", url, secret: { env: "HOOK_SECRET" } } },
      sources: names.map((name) => ({ name, path: name, ...common })),
    },
    { env: { PATH: runs.PATH, HOOK_SECRET: SECRET } },
  );
  onTestFinished(() => stop().then(() => undefined));
  await poll(500, async () => (await api.get("/overview")).verdicts.create === files.length);

  const [ours, clones] = [[], []];
  for (let round = 1; round <= ROUNDS; round++) {
    const source = names[Math.floor(((round - 1) * (SOURCES - 1)) / Math.max(ROUNDS - 1, 1))];
    const name = `${source}-0`;
    repository.commit(`Round ${round}`, { [`${source}/0.json`]: map(name, round) });
    const clone = ["clone", "--quiet", "--depth=1", url, join(scratch, `clone-${round}`)];
    clones.push(await timed(() => promisify(execFile)("git", clone)));

    runs.reset();
    const [began, cpuBefore] = [new Date().toISOString(), cpuOf(child.pid).own];
    const { ms } = await timed(async () => {
      const headers = { "x-hub-signature-256": `sha256=${createHmac("sha256", SECRET).update("{}").digest("hex")}` };
      await fetch(`${server.url}/api/v1/sources/${names[0]}/webhook`, { method: "POST", headers, body: "{}" });
      await poll(50, async () => (await api.object({ source, name })).plan?.desired.data.n === String(round));
    });
    await poll(200, async () => (await listAll(api, "/sources?")).every(({ checkedAt }) => checkedAt > began));
    ours.push({ ms, fetches: runs.of("fetch"), runs: runs.all().length, cpu: cpuOf(child.pid).own - cpuBefore });
  }
  expect(await listAll(api, "/revisions?")).toHaveLength(SOURCES + ROUNDS);

  const times = (rounds) => {
    const sorted = rounds.map(({ ms }) => ms).sort((a, b) => a - b);
    return [seconds(sorted[Math.floor(sorted.length / 2)]), `${seconds(sorted[0])} to ${seconds(sorted.at(-1))}`];
  };
  const most = (key) => Math.max(...ours.map((round) => round[key]));
  return [
    [
      `One file of ${count(files.length)}, ${count(SOURCES)} sources`,
      "Median",
      "Range",
      "Fetches",
      "git runs",
      "Own CPU time",
    ],
    ["`git clone --depth=1`", ...times(clones), "1", "1", ""],
    [
      "From the webhook to the new plan",
      ...times(ours),
      count(most("fetches")),
      count(most("runs")),
      seconds(most("cpu")),
    ],
  ];
};
