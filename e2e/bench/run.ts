// `npm run bench`. docs/develop/performance.md has the method and the settings.
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { afterAll, beforeAll, test } from "vitest";
import { startBench, type Bench, type Section } from "./bench";
import { markdownOf } from "./figures";
import { admission } from "./sections/admission";
import { batch } from "./sections/batch";
import { diff } from "./sections/diff";
import { connections, discovery, drift } from "./sections/discovery";
import { large } from "./sections/large";
import { latency } from "./sections/latency";
import { limits } from "./sections/limits";
import { monorepo } from "./sections/monorepo";
import { review } from "./sections/review";
import { streams } from "./sections/streams";
import { untracked } from "./sections/untracked";

/** They run in this order. Those that need the large fleet come last, since it stays in the cluster. */
const SECTIONS: Record<string, Section> = {
  diff,
  review,
  streams,
  limits,
  batch,
  admission,
  connections,
  drift,
  discovery,
  monorepo,
  large,
  latency,
  untracked,
};

const chosen = process.env.BENCH_SECTIONS?.split(",") ?? Object.keys(SECTIONS);
const unknown = chosen.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown !== undefined)
  throw new Error(`There is no section "${unknown}". Use ${Object.keys(SECTIONS).join(", ")}.`);

let bench: Bench;
let report = "";

function print(text: string) {
  console.log(`${text}\n`);
  mkdirSync("test-results", { recursive: true });
  writeFileSync("test-results/bench.md", (report += `${text}\n\n`));
}

beforeAll(async () => {
  bench = await startBench();
  const { gitVersion } = await bench.cluster.admin.send("GET", "/version");
  print(`${availableParallelism()} cores (${cpus()[0].model}), Node ${process.version}, Kubernetes ${gitVersion}`);
});
afterAll(() => bench?.cluster.stop());

for (const [name, section] of Object.entries(SECTIONS)) {
  test.runIf(chosen.includes(name))(name, async () => print(`## ${name}\n\n${markdownOf(await section(bench))}`));
}
