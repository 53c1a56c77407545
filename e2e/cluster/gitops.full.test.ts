import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { NO_ACCESS } from "../../lib/config/fetch-access";
import { startCommand } from "../support/command";
import { startTestEngine } from "../support/engine";
import { application, configMap, FLUX_CRDS, fluxSource, helmRelease, kustomization, secret } from "../support/gitops";
import { pathWithRenderers } from "../support/programs";
import { serveCharts } from "../support/published";
import { initRepository } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;

beforeAll(async () => {
  process.env.PATH = await pathWithRenderers();
  for (const crd of FLUX_CRDS) await cluster.installCrd(crd);
}, 300_000);

async function start() {
  const [namespace, repository] = [await cluster.namespace(), initRepository(folderForTest())];
  const charts = await serveCharts({ shop: ["1.0.0", "2.0.0"] });
  const access = { ...NO_ACCESS, roots: [repository.path], remotes: [charts.url] };
  const gate = await startTestEngine({ kubeconfig, access });
  const sourceRef = { kind: "HelmRepository", name: "charts" };
  return {
    ...{ namespace, repository, charts, gate },
    serve: (more) => gate.put("app", { type: "git", url: repository.path, path: "cluster", renderer: "flux", ...more }),
    release: (version) => helmRelease("store", { chart: { spec: { chart: "shop", version, sourceRef } } }, namespace),
    commit: (files) => (repository.commit("Change", files), gate.sources.refresh("app")),
  };
}

test("in a source that applies, only the folder's own objects are written or pruned", async () => {
  const { namespace, repository, gate, serve, commit } = await start();
  const hook = configMap("hook", {}, namespace);
  hook.metadata.annotations = { "helm.sh/hook": "pre-install,pre-upgrade" };
  const site = configMap("site", { script: "echo $${NAME}", tier: "${TIER}" }, namespace);
  repository.commit("First", {
    "cluster/apps.yaml": kustomization("apps", { postBuild: { substitute: { TIER: "paid" } } }, namespace),
    ...{ "apps/site.yaml": site, "apps/hook.yaml": hook },
  });
  await serve({ prune: true });
  const apps = await gate.object("apps");
  const derived = await gate.object("site");
  expect(derived).toMatchObject({
    verdict: "create",
    reconciliationId: null,
    derivedFrom: { id: apps.id, kind: "Kustomization" },
  });
  expect((await gate.history()).map(({ object }) => object.name)).toEqual(["apps"]);
  expect(await gate.apply("apps")).toMatchObject({ state: "applied" });
  for (const each of [site, hook]) expect(await admin.get(each)).toBeFalsy();

  const labels = { "kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": namespace };
  const deployed = { ...site, metadata: { ...site.metadata, labels }, data: { script: "echo ${NAME}", tier: "paid" } };
  await admin.apply(deployed, { manager: "kustomize-controller" });
  await gate.untilObject("site", ({ verdict }) => verdict === "in-sync");
  await commit({ "apps/site.yaml": null });
  expect(await gate.object("site")).toMatchObject({ verdict: "orphaned", reconciliationId: null });
});

test("a version bump shows in the chart's objects, also in diff, and a bad one removes nothing", async () => {
  const { namespace, repository, charts, gate, serve, release, commit } = await start();
  const own = {
    "cluster/store.yaml": release("1.0.0"),
    "cluster/charts.yaml": fluxSource("HelmRepository", "charts", { url: charts.url }, namespace),
  };
  repository.commit("First", own);
  for (const each of Object.values(own)) await admin.apply(each, { manager: "kustomize-controller" });
  await admin.apply(configMap("shop", { version: "1.0.0", size: "small" }, namespace), { manager: "helm-controller" });
  expect((await serve({ mode: "observe" })).counts).toMatchObject({ "in-sync": 3 });

  await commit({ "cluster/store.yaml": release("2.0.0") });
  const bumped = { verdict: "update", summary: "data.version 1.0.0 → 2.0.0", derivedFrom: { name: "store" } };
  expect(await gate.object("shop")).toMatchObject(bumped);
  const args = [
    "diff",
    "--renderer=flux",
    "-f",
    join(repository.path, "cluster"),
    "--kubeconfig",
    kubeconfig,
    "-o",
    "json",
  ];
  const { code, stdout } = await startCommand(args, { PATH: process.env.PATH }).result;
  expect([code, JSON.parse(stdout).objects[0]]).toMatchObject([1, bumped]);

  expect(await commit({ "cluster/store.yaml": release("3.0.0") })).toMatchObject({
    lastError: null,
    counts: { unknown: 2, orphaned: 0 },
  });
  const { plan } = await gate.object("store");
  expect(plan.problems[0]).toMatchObject({ code: "unrendered", message: expect.stringContaining("3.0.0") });
  expect(plan.fields).toContainEqual(expect.objectContaining({ desired: "3.0.0" }));
});

test("a Secret's variable is read only within reach, and is shown nowhere", async () => {
  const { namespace, repository, gate, serve } = await start();
  await admin.apply(secret("vars", { TOKEN: "canary-new" }, namespace));
  await admin.apply(configMap("site", { token: "canary-old" }, namespace), { manager: "kustomize-controller" });
  repository.commit("First", {
    "cluster/apps.yaml": kustomization(
      "apps",
      { postBuild: { substituteFrom: [{ kind: "Secret", name: "vars" }] } },
      namespace,
    ),
    "apps/site.yaml": configMap("site", { token: "${TOKEN}" }, namespace),
  });
  await serve({
    confine: { namespaces: [namespace], kinds: ["ConfigMap", "Kustomization.kustomize.toolkit.fluxcd.io"] },
  });
  expect(await gate.object("site")).toMatchObject({ verdict: "unknown", summary: expect.stringContaining("confine") });
  expect((await gate.open("apps")).plan.problems).toContainEqual(expect.objectContaining({ code: "unrendered" }));

  await serve();
  await gate.sources.refresh("app");
  const site = await gate.object("site");
  expect(site.verdict).toBe("update");
  expect(JSON.stringify([site, await gate.object("apps"), gate.logged])).not.toContain("canary");
});

test("an Application takes its values from this repository, at the commit that is loaded", async () => {
  const { namespace, repository, charts, gate, serve } = await start();
  const store = application("store", [
    { repoURL: charts.url, chart: "shop", targetRevision: "1.x", helm: { valueFiles: ["$values/prod.yaml"] } },
    { repoURL: repository.path, targetRevision: "main", ref: "values" },
  ]);
  store.spec.destination = { name: "in-cluster", namespace };
  repository.commit("First", { "cluster/store.yaml": store, "prod.yaml": "size: large" });
  await serve({ renderer: "argocd" });
  expect(await gate.object("shop")).toMatchObject({
    verdict: "create",
    namespace,
    plan: { desired: { data: { size: "large" } } },
  });
});
