import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { isHandBack } from "../support/audit-log";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { renderersFolder } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";

const cluster = sharedCluster();
const { admin, kubectl, kubeconfig } = cluster;
const settings = (data) => configMap("settings", data);

function web({ image = "web:1", app = "web", container = {} } = {}) {
  const containers = [{ name: "app", image, ports: [{ containerPort: 80 }], ...container }];
  const template = { metadata: { labels: { app } }, spec: { containers } };
  return {
    ...{ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" } },
    spec: { replicas: 0, selector: { matchLabels: { app } }, template },
  };
}

async function helmIn(namespace) {
  const chart = folderForTest();
  mkdirSync(join(chart, "templates"));
  writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
  const helm = join(await renderersFolder(), "helm");
  return (...objects) => {
    writeFileSync(join(chart, "templates", "all.yaml"), objects.map((each) => JSON.stringify(each)).join("\n---\n"));
    const args = ["upgrade", "--install", "shop", chart, "--server-side=true", "-n", namespace];
    return promisify(execFile)(helm, args, { env: { HOME: chart, KUBECONFIG: kubeconfig } });
  };
}

/** Never with force, though Flux and Argo CD would use it. */
function kubectlIn(how, marks = {}) {
  return (namespace) =>
    (...objects) => {
      const items = objects.map((each) => ({ ...each, metadata: { ...each.metadata, ...marks } }));
      const list = { apiVersion: "v1", kind: "List", items };
      return kubectl(["apply", ...how, "-n", namespace, "-f", "-"], JSON.stringify(list));
    };
}

const applyingAs = (manager, marks) => kubectlIn(["--server-side", `--field-manager=${manager}`], marks);
const flux = applyingAs("kustomize-controller", { labels: { "kustomize.toolkit.fluxcd.io/name": "shop" } });

async function sceneWith(deployerIn, objects, options = {}) {
  const namespace = await cluster.namespace();
  const deploy = await deployerIn(namespace);
  await deploy(...objects);
  const gate = await startTestEngine({ kubeconfig, namespace, ...options });
  await gate.push(objects);
  const at = (object) => inNamespace(namespace, object);
  const live = (object) => admin.get(at(object));
  return {
    ...{ namespace, deploy, gate, at, live },
    managers: async (object) =>
      (await live(object)).metadata.managedFields
        .filter(({ subresource }) => !subresource)
        .map(({ manager, operation }) => `${manager} ${operation}`),
    async write(name, verdict) {
      await gate.untilObject(name, (object) => object.verdict === verdict && object.reconciliationId);
      expect(await gate.apply(name)).toMatchObject({ state: "applied", message: null });
      expect((await gate.object(name)).verdict).toBe("in-sync");
    },
  };
}

describe.each([
  ["helm", helmIn],
  ["kubectl", kubectlIn(["--server-side"])],
  ["kustomize-controller", flux],
  ["helm-controller", applyingAs("helm-controller", { labels: { "helm.toolkit.fluxcd.io/name": "shop" } })],
  ["argocd-controller", applyingAs("argocd-controller", { annotations: { "argocd.argoproj.io/tracking-id": "a" } })],
])("%s, applying server-side, carries on", (manager, deployerIn) => {
  test("after a change, a hand edit put back, a deleted object put back and a recreate", async () => {
    const { deploy, gate, at, live, managers, write } = await sceneWith(deployerIn, [settings({ a: "1" }), web()]);
    const marksOf = async (object) => {
      const { labels, annotations } = (await live(object)).metadata;
      return { labels, annotations };
    };
    const marks = await marksOf(settings());

    await admin.patch(at(settings()), "merge", { data: { a: "hot" } }, { manager: "kubectl-edit" });
    await write("settings", "update");
    await admin.delete(at(settings()));
    await write("settings", "create");
    expect(await marksOf(settings())).toEqual(marks);

    await gate.push([settings({ a: "2", added: "x" }), web({ app: "other" })]);
    await write("settings", "update");
    await write("web", "recreate");
    for (const object of [settings(), web()]) expect(await managers(object)).toEqual([`${manager} Apply`]);

    // The policy is a default that the recreate caused.
    await deploy(settings({ a: "3" }), web({ app: "other", image: "web:3", container: { imagePullPolicy: "Never" } }));
    expect((await live(settings())).data).toEqual({ a: "3" });
    expect((await live(web())).spec.template.spec.containers).toMatchObject([{ image: "web:3" }]);
  });
});

test("a client-side apply goes on working, and gets no second patch", async () => {
  const { deploy, gate, live, managers, write } = await sceneWith(kubectlIn([]), [settings({ a: "1" })]);
  await gate.push([settings({ a: "2" })]);
  await write("settings", "update");
  expect(await managers(settings())).toContain("driftgate Update");
  await deploy(settings({ a: "3" }));
  expect((await live(settings())).data).toEqual({ a: "3" });
});

test("a new object goes to the deployer of the rest of its source", async () => {
  const { namespace, deploy, gate, live, write } = await sceneWith(kubectlIn(["--server-side"]), [web()]);
  await gate.push([web(), settings({ a: "1" })]);
  await write("settings", "create");
  expect(await cluster.audit.writes({ namespace, handsBack: true })).toMatchObject([{ name: "settings", code: 200 }]);
  await deploy(settings({ a: "2" }));
  expect((await live(settings())).data).toEqual({ a: "2" });
});

test("a controller's item in a list that was handed back stays, and is no drift", async () => {
  const account = (...names) => ({
    ...{ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "web" } },
    imagePullSecrets: names.map((name) => ({ name })),
  });
  const { gate, at, live, write } = await sceneWith(flux, [account("a")]);
  const { imagePullSecrets } = account("a", "injected");
  await admin.patch(at(account()), "merge", { imagePullSecrets }, { manager: "some-operator" });
  await gate.push([account("a", "b")]);
  await write("web", "update");
  expect((await live(account())).imagePullSecrets.map(({ name }) => name).sort()).toEqual(["a", "b", "injected"]);
});

test("a crash between the two patches is finished at the next start, with no second write", async () => {
  const intercept = (real) => ({
    async patch(ref, patch, options) {
      if (!isHandBack(patch)) return real.patch(ref, patch, options);
      await image.take();
      return { kind: "refused", code: 403, reason: "Forbidden", message: "Not today", causes: [] };
    },
  });
  const { deploy, gate, at, live, managers } = await sceneWith(flux, [settings({ a: "1" })], { intercept });
  const image = gate.crashImage();
  await gate.push([settings({ a: "2" })]);
  const written = await gate.apply("settings");
  expect(written).toMatchObject({ state: "applied", message: expect.stringMatching(/could not be handed back/) });
  await gate.stop();

  const patches = [];
  const noting = (real) => ({ patch: (...call) => (patches.push(call[1]), real.patch(...call)) });
  const next = await startTestEngine({ kubeconfig, dataDir: image.dir, intercept: noting });
  expect(await next.outcome(written)).toMatchObject({ state: "applied", message: null });
  expect(patches.map(isHandBack)).toEqual([true]);
  expect(await managers(settings())).toEqual(["kustomize-controller Apply"]);
  await deploy(settings({ a: "3" }));

  // What it knows of the deployer outlasts a restart too.
  await next.stop();
  await admin.delete(at(settings()));
  const last = await startTestEngine({ kubeconfig, dataDir: image.dir });
  await last.sources.refresh("app");
  await last.apply("settings");
  expect((await live(settings())).metadata.labels).toEqual({ "kustomize.toolkit.fluxcd.io/name": "shop" });
  expect(await managers(settings())).toEqual(["kustomize-controller Apply"]);
});
