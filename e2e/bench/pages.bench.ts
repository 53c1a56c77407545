import { availableParallelism, cpus } from "node:os";
import PQueue from "p-queue";
import { test as base } from "../browser/fixtures";
import { clickFromInbox, load, measure, WARM_UPS } from "./timing";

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

// Playwright's usual contexts are off the record: unlike a user's browser, they keep no files and no compiled code.
const test = base.extend({
  context: async ({ playwright, launchOptions, baseURL, viewport }, use, testInfo) => {
    const options = { ...launchOptions, baseURL, viewport };
    const context = await playwright.chromium.launchPersistentContext(testInfo.outputPath("profile"), options);
    await use(context);
    await context.close();
  },
});

test("pages", async ({ page, app, cluster, driftgate: { api } }) => {
  const manifests = (differs) =>
    Array.from({ length: OBJECTS }, (_, n) => manifest(app.namespace, n, differs(n) ? "2" : "1"));
  await new PQueue({ concurrency: 16 }).addAll(
    manifests(() => false).map((object) => () => cluster.admin.create(object, { manager: "kubectl-create" })),
  );
  console.log(`${RUNS} runs on ${availableParallelism()} cores (${cpus()[0].model}), Node ${process.version}`);

  for (const differs of [(n) => n % 50 === 0, () => true]) {
    await app.push(manifests(differs));
    const { revisionId } = await api.get(`/sources/${app.namespace}`);
    const { verdicts, states } = await api.get("/overview");
    const { items } = await api.get(`/reconciliations?state=pending&kind=Deployment&limit=${RUNS + WARM_UPS}`);
    const reviews = items.map(({ id }) => `/reconciliations/${id}`);

    console.log(`\n${OBJECTS} objects: ${verdicts["in-sync"]} in sync, ${states.pending} waiting`);
    const loads = (paths, goal) => measure(RUNS, (run) => load(page, paths[run % paths.length], goal));
    console.table({
      "Sign-in page is hydrated (baseline)": await loads(["/sign-in"], "form"),
      "Inbox answers a key": await loads(["/"], "list"),
      "Objects page answers a key": await loads(["/objects"], "list"),
      "Review page shows its diff, from its address": await loads(reviews, "diff"),
      "Review page shows its diff, from the inbox": await measure(RUNS, (run) =>
        clickFromInbox(page, run % reviews.length),
      ),
      "Revision page is hydrated": await loads([`/revisions/${revisionId}`], "revision"),
    });
  }
});
