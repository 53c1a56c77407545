import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connectCluster } from "../../lib/cluster/connect";
import { findDrift } from "../../lib/engine/preview/drift";
import { canariesIn, canary } from "../support/canary";
import { startCommand } from "../support/command";
import { deployersIn, IMAGE, openCrd, web, withMetadata } from "../support/deployers";
import { configMap } from "../support/engine";
import { startTestCluster } from "../support/test-cluster";

// Its own, since it installs other projects' CRDs.
let cluster;
beforeAll(async () => void (cluster = await startTestCluster({ controllers: false })));
afterAll(() => cluster?.stop());

const secret = (name, password) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, stringData: { password } });
const FLUX = ["--server-side", "--field-manager=kustomize-controller"];

async function drift({ namespace }, { format = "json", kubeconfig = cluster.kubeconfig } = {}) {
  const { code, stdout, stderr } = await startCommand(["drift", "-n", namespace, "-o", format], {
    KUBECONFIG: kubeconfig,
  }).result;
  expect(canariesIn(stdout + stderr)).toEqual([]);
  if (format !== "json") return { code, stdout };
  const report = JSON.parse(stdout || JSON.stringify({ objects: [], stderr }));
  const shown = report.objects.filter(({ verdict }) => verdict !== "skipped");
  const edits = ({ plan }) =>
    plan.fields.filter(({ triggers }) => triggers).map(({ path, manager }) => `${path} by ${manager}`);
  return {
    ...{ code, report, byName: Object.fromEntries(shown.map((object) => [object.name, object])) },
    found: Object.fromEntries(
      shown.map((object) => [object.name, object.verdict === "update" ? edits(object) : object.verdict]),
    ),
  };
}

test.for([3, 4])(
  "Helm %i's record shows an edit, a changed Secret and a deletion, and nothing is written",
  async (version) => {
    const scene = await deployersIn(cluster, "helm", version);
    const labelled = withMetadata(configMap("settings", { a: "1" }), {
      labels: { "app.kubernetes.io/managed-by": "us" },
    });
    // Only Helm 3 lets an unknown field pass.
    const sloppy = { ...configMap("sloppy", { a: "1" }), ...(version === 3 && { misplaced: true }) };
    await scene.release([web(), labelled, sloppy, secret("db", canary("helm"))]);
    expect(await drift(scene)).toMatchObject({ code: 0, report: { objects: [], counts: { "in-sync": 4 } } });

    await scene.hotfix();
    await scene.kubectl("patch", "secret", "db", "-p", JSON.stringify({ stringData: { password: canary("edit") } }));
    await scene.kubectl("delete", "configmap", "settings");
    const { code, found, report } = await drift(scene);
    expect(found).toEqual({
      web: [`${IMAGE} by kubectl-set`],
      db: ["data.password by kubectl-patch"],
      settings: "create",
    });
    expect([code, ...new Set(report.objects.map(({ source }) => source))]).toEqual([1, `helm.${scene.namespace}.shop`]);

    const { stdout } = await drift(scene, { format: version === 3 ? "text" : "markdown" });
    expect(stdout).toMatch(/Helm release `?helm-\w+\/shop/);
    expect(stdout).toMatch(/web`?: edited by kubectl-set \(last at `?\d{4}-/);
    expect(stdout.trim().split("\n").at(-1)).toMatch(/^\**3 of 4 objects drifted, in 1 of 1 source/);
    expect(await cluster.audit.writes()).toEqual([]);
  },
);

test("the annotation gives a patch, and ownership alone gives only the edit", async () => {
  const scene = await deployersIn(cluster, "applied");
  const labels = { "kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": "flux-system" };
  const byFlux = ["set", "scaled", "overlaid", "restarted"].map((name) => withMetadata(web("web:1", name), { labels }));
  await scene.apply([web(), web("web:1", "moved"), secret("db", canary("annotation"))]);
  await scene.apply([...byFlux, secret("token", canary("ssa"))], ...FLUX);
  await cluster.admin.apply(scene.at(web("web:2", "moved")), { manager: "argocd-controller" });
  await scene.kubectl("create", "configmap", "by-hand");
  const quiet = await drift(scene);
  expect(quiet).toMatchObject({
    code: 0,
    report: { objects: [], byOwnership: 6, unseen: { unaccounted: [{ name: "by-hand" }] } },
  });

  await scene.kubectl("set", "env", "deployment/web", "DEBUG=1");
  await scene.hotfix("set");
  await scene.kubectl("scale", "deployment/scaled", "--replicas=1");
  await scene.apply([web("web:3", "overlaid")]);
  await scene.kubectl("rollout", "restart", "deployment/restarted");
  for (const name of ["db", "token"])
    await scene.kubectl("patch", "secret", name, "-p", '{"stringData": {"password": "x"}}');
  const { found, byName } = await drift(scene);
  expect(found).toEqual({
    web: [expect.stringMatching(/containers\[name=app]\.env.* by kubectl-set$/)],
    db: ["data.password by kubectl-patch"],
    set: [`${IMAGE} by kubectl-set`],
    scaled: ["spec.replicas by kubectl"],
    overlaid: [`${IMAGE} by kubectl-client-side-apply`],
    token: [expect.stringMatching(/^data(\.password)? by kubectl-patch$/)],
  });
  expect(byName.web.plan.patch).not.toEqual([]);
  expect(byName.set).toMatchObject({ source: "flux.flux-system.apps", plan: { patch: [] } });
});

test.for([3, 4])("what an earlier deployer left is no drift, but what one adds later is (Helm %i)", async (version) => {
  const scene = await deployersIn(cluster, "earlier", version);
  const marks = {
    labels: { "app.kubernetes.io/managed-by": "Helm" },
    annotations: { "meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": scene.namespace },
  };
  await scene.kubectl("create", "configmap", "created", "--from-literal=old=1");
  await scene.apply([configMap("switched", { old: "1" })], "--server-side");
  await scene.apply([withMetadata(configMap("adopted", { old: "1" }), marks)]);
  await scene.apply([configMap("created", { a: "1" }), configMap("switched", { a: "1" })]);
  await scene.apply([web()], "--server-side", "--field-manager=pipeline");
  await scene.release([configMap("adopted", { a: "1" }), configMap("own", { a: "1" })]);
  expect((await drift(scene)).found).toEqual({});

  await scene.hotfix();
  await scene.apply([configMap("own", { a: "1", b: "1" })]);
  await scene.kubectl("patch", "configmap", "created", "-p", '{"data": {"b": "1"}}');
  await scene.release([configMap("adopted", { a: "2" }), configMap("own", { a: "1", c: "1" })]);
  expect((await drift(scene)).found).toEqual({
    web: [`${IMAGE} by kubectl-set`],
    own: ["data.b by kubectl-client-side-apply"],
    created: ["data.b by kubectl-patch"],
  });
});

test("autoscalers, ignore lists and what controllers make stay quiet", async () => {
  const [scene, elsewhere] = [await deployersIn(cluster, "quiet"), await cluster.namespace()];
  await cluster.installCrd(openCrd("Application", "argoproj.io"));
  await cluster.installCrd(openCrd("HelmRelease", "helm.toolkit.fluxcd.io"));
  const annotations = { "argocd.argoproj.io/tracking-id": `store:/ConfigMap:${scene.namespace}/argo` };
  await scene.release([web(), configMap("chart", { free: "1", fixed: "1" })]);
  await scene.apply(
    [withMetadata(configMap("argo", { free: "1", fixed: "1" }), { annotations })],
    "--field-manager=argocd-controller",
  );
  const { uid } = (await cluster.admin.get(scene.at(web()))).metadata;
  const ownerReferences = [{ apiVersion: "apps/v1", kind: "Deployment", name: "web", uid, controller: true }];
  await scene.apply([withMetadata(configMap("made", { free: "1" }), { ownerReferences })]);
  await cluster.admin.create({
    ...{ apiVersion: "argoproj.io/v1", kind: "Application", metadata: { name: "store", namespace: elsewhere } },
    spec: {
      ignoreDifferences: [
        { kind: "ConfigMap", jqPathExpressions: ["map(.a)"] },
        { kind: "ConfigMap", jsonPointers: ["/data/free"] },
      ],
    },
  });
  await cluster.admin.create({
    ...{ apiVersion: "helm.toolkit.fluxcd.io/v1", kind: "HelmRelease", metadata: { name: "x", namespace: elsewhere } },
    spec: {
      releaseName: "shop",
      storageNamespace: scene.namespace,
      driftDetection: { ignore: [{ paths: ["/data/free"] }] },
    },
  });
  await scene.kubectl("autoscale", "deployment/web", "--max=9");
  await cluster.admin.patch(
    scene.at(web()),
    "merge",
    { spec: { replicas: 4 } },
    { manager: "kube-controller-manager", subresource: "scale" },
  );
  for (const name of ["chart", "argo", "made"])
    await scene.kubectl("patch", "configmap", name, "-p", '{"data": {"free": "2", "fixed": "2"}}');

  const { found, report } = await drift(scene);
  expect(found).toEqual({ chart: ["data.fixed by kubectl-patch"], argo: ["data.fixed by kubectl-patch"] });
  expect(report.sources.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    {
      name: "argocd.store",
      deployer: "argocd",
      evidence: "last-applied",
      warnings: [expect.stringContaining("number 1")],
    },
    { deployer: "flux", evidence: "helm-record" },
  ]);
});

test("it names a failed release, a damaged record and what it may not list, and still finds the rest", async () => {
  const scene = await deployersIn(cluster, "unsound");
  await scene.release([web("web:1", "damaged")], "damaged");
  await scene.kubectl(
    "patch",
    "secret",
    "sh.helm.release.v1.damaged.v1",
    "-p",
    '{"stringData": {"release": "nonsense"}}',
  );
  await scene.release([web(), configMap("settings", { a: "1" }), configMap("dropped", {})]);
  const refused = { apiVersion: "networking.k8s.io/v1", kind: "Ingress", metadata: { name: "refused" }, spec: {} };
  await expect(scene.release([web("web:2"), configMap("settings", { a: "1" }), refused])).rejects.toThrow();
  expect(await scene.image()).toBe("web:2");
  await scene.hotfix("damaged");
  await scene.kubectl("patch", "configmap", "settings", "-p", '{"data": {"a": "2"}}');

  const { code, found, report } = await drift(scene);
  expect([code, found]).toEqual([1, { damaged: [`${IMAGE} by kubectl-set`], settings: ["data.a by kubectl-patch"] }]);
  expect(report.sources.flatMap(({ warnings }) => warnings).sort()).toEqual([
    expect.stringContaining("damaged"),
    expect.stringContaining("Revision 2 of this release failed"),
  ]);

  const rule = { apiGroups: ["apps"], resources: ["deployments"], verbs: ["get", "list"] };
  const { kubeconfig } = await cluster.restrictedUser([rule], scene.namespace);
  const { stdout } = await drift(scene, { kubeconfig, format: "text" });
  expect(stdout).toContain("damaged: edited by kubectl-set");
  expect(stdout).toContain("Its Helm records may not be listed");
  expect(stdout).toMatch(/May not list in unsound-\w+: .*ConfigMap/);
});

test("a kind in use is listed once, and a difference in that list counts only if it is still there", async () => {
  const scene = await deployersIn(cluster, "gathered");
  await scene.release(Array.from({ length: 60 }, (_, n) => configMap(`map-${100 + n}`, { a: "1" })));
  const set = (name, a) => scene.kubectl("patch", "configmap", name, "-p", JSON.stringify({ data: { a } }));
  // The first of these is on the page of metadata, and the others on the one that comes whole.
  for (const name of ["map-100", "map-158"]) await set(name, "2");
  await scene.kubectl("delete", "configmap", "map-157");

  const rule = { apiGroups: [""], resources: ["configmaps", "secrets"], verbs: ["get", "list"] };
  const reader = await cluster.restrictedUser([rule], scene.namespace);
  for (const { kubeconfig } of [cluster, reader]) {
    await set("map-159", "2");
    const connected = connectCluster({ kubeconfig });
    onTestFinished(() => connected.close());
    const tracked = new Set();
    const track = (ref, onChange) => (tracked.add(ref.name), connected.track(ref, onChange));
    async function gather(selection, onObject) {
      const listed = await connected.survey.gather(selection, onObject);
      if (selection.resource.kind === "ConfigMap") await set("map-159", "1");
      return listed;
    }
    const watched = { ...connected, track, survey: { ...connected.survey, gather } };
    const { objects, counts } = await findDrift(watched, { namespaces: [scene.namespace], rules: [] });
    expect(objects.map(({ name, verdict }) => `${verdict} ${name}`).sort()).toEqual([
      "create map-157",
      "update map-100",
      "update map-158",
    ]);
    expect(counts["in-sync"]).toBe(57);
    expect(["map-100", "map-155"].map((name) => tracked.has(name))).toEqual([true, false]);
  }
});

test("a Job that has expired and an object that is left alone are no drift, and one on its way out is named", async () => {
  const scene = await deployersIn(cluster, "standing");
  const template = { spec: { restartPolicy: "Never", containers: [{ name: "job", image: "job:1" }] } };
  await scene.release([
    { apiVersion: "batch/v1", kind: "Job", metadata: { name: "once" }, spec: { ttlSecondsAfterFinished: 9, template } },
    withMetadata(configMap("alone", {}), { annotations: { "kustomize.toolkit.fluxcd.io/reconcile": "disabled" } }),
    withMetadata(configMap("held", {}), { finalizers: ["example.com/hold"] }),
  ]);
  await scene.kubectl("delete", "job/once", "configmap/alone", "configmap/held", "--wait=false");

  const { code, found, report, byName } = await drift(scene);
  expect([code, found, report.counts.skipped]).toEqual([2, { held: "unknown" }, 2]);
  expect(byName.held.summary).toContain("example.com/hold");
});
