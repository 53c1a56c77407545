import { availableParallelism, cpus } from "node:os";
import PQueue from "p-queue";
import type { Page } from "playwright/test";
import { test } from "../browser/fixtures";

const OBJECTS = Number(process.env.BENCH_OBJECTS ?? 5000);
const RUNS = Number(process.env.BENCH_RUNS ?? 9);

/** One in five is a Deployment, and the rest are ConfigMaps. */
function manifest(namespace: string, n: number, version: string) {
  const name = `object-${n}`;
  const metadata = { name, namespace, labels: { app: name, version } };
  if (n % 5 > 0) return { apiVersion: "v1", kind: "ConfigMap", metadata, data: { version, index: String(n) } };
  const template = {
    metadata: { labels: { app: name } },
    spec: { containers: [{ name: "app", image: `app:${version}`, ports: [{ containerPort: 8080 }] }] },
  };
  const spec = { replicas: 0, selector: { matchLabels: { app: name } }, template };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata, spec };
}

/** Runs in the page, and gives the milliseconds from the start of navigation to the first frame that is ready. */
async function whenReady(what: "form" | "list" | "diff") {
  const isReady = {
    // React marks each element that it has hydrated.
    form: () => Object.keys(document.querySelector("input") ?? {}).some((key) => key.startsWith("__reactProps")),
    list() {
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "j" }));
      return document.activeElement?.matches("[data-current=true] a");
    },
    diff: () => document.querySelector('[aria-label="Diff"] [aria-busy="false"] .view-line'),
  }[what];
  do await new Promise(requestAnimationFrame);
  while (!isReady() && performance.now() < 60_000);
  if (!isReady()) throw new Error(`The ${what} was not ready within a minute`);
  return performance.now();
}

/** Each is a full page load. The first fills the browser's cache, and is not counted. */
async function measure(page: Page, paths: string[], what: Parameters<typeof whenReady>[0]) {
  const times = [];
  for (let run = 0; run <= RUNS; run++) {
    await page.goto("about:blank");
    await page.goto(paths[run % paths.length], { waitUntil: "commit" });
    times.push(Math.round(await page.evaluate(whenReady, what)));
  }
  const counted = times.slice(1).sort((a, b) => a - b);
  return { "median ms": counted[Math.floor(RUNS / 2)], "worst ms": counted.at(-1) };
}

test("pages", async ({ page, app, cluster, driftgate: { api } }) => {
  const manifests = (differs) =>
    Array.from({ length: OBJECTS }, (_, n) => manifest(app.namespace, n, differs(n) ? "2" : "1"));
  await new PQueue({ concurrency: 16 }).addAll(
    manifests(() => false).map((object) => () => cluster.admin.create(object, { manager: "kubectl-create" })),
  );
  console.log(`${RUNS} runs on ${availableParallelism()} cores (${cpus()[0].model}), Node ${process.version}`);

  for (const differs of [(n) => n % 50 === 0, () => true]) {
    await app.push(manifests(differs));
    const { verdicts, states } = await api.get("/overview");
    const { items } = await api.get(`/reconciliations?state=pending&kind=Deployment&limit=${RUNS + 1}`);
    const reviews = items.map(({ id }) => `/reconciliations/${id}`);

    console.log(`\n${OBJECTS} objects: ${verdicts["in-sync"]} in sync, ${states.pending} waiting`);
    console.table({
      "Sign-in page is hydrated (baseline)": await measure(page, ["/sign-in"], "form"),
      "Inbox answers a key": await measure(page, ["/"], "list"),
      "Objects page answers a key": await measure(page, ["/objects"], "list"),
      "Review page shows its diff": await measure(page, reviews, "diff"),
    });
  }
});
