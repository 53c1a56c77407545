import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { apiClient } from "../support/api-client";
import { canariesIn, canary } from "../support/canary";
import { SECRET_KEY } from "../support/database";
import { deployersIn, IMAGE, web, withMetadata } from "../support/deployers";
import { startConfigured } from "../support/driftgate";
import { configMap } from "../support/engine";
import { databaseOn, startPostgres } from "../support/postgres";
import { sharedCluster } from "../support/shared-cluster";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const dataDir = temporaryFolder();
let server;

async function start() {
  const config = { discover: { namespaces: ["found-*"], exclude: ["found-not-*"] } };
  server = await startConfigured(config, { dataDir, args: ["--kubeconfig", cluster.kubeconfig] });
}
beforeAll(start);
afterAll(() => server?.stop().then(() => removeFolder(dataDir)));

const itemsOf = async (path) => (await server.api.get(path)).items;
const rowsOf = ({ namespace }, name) => itemsOf(`/objects?namespace=${namespace}&name=${name}`);

/** The object, once it has this verdict and its manifest holds this text. */
function shown(scene, name, verdict, text = "") {
  return until(`${name} to be ${verdict} ${text}`, async () => {
    const [row, other] = await rowsOf(scene, name);
    const { body } = row?.verdict === verdict && !other ? await server.api.request("GET", `/objects/${row.id}`) : {};
    return body?.verdict === verdict && JSON.stringify(body.plan.desired).includes(text) && body;
  });
}

async function putBack(scene, name, verdict = "update") {
  await shown(scene, name, verdict);
  const review = await server.api.reconciliation({ namespace: scene.namespace, name });
  expect((await server.api.approve(review)).state).toBe("applied");
}

test.for([3, 4])("Helm %i's work is a revision, and never drift, even while it waits", async (version) => {
  const scene = await deployersIn(cluster, "found", version);
  await scene.release([web(), configMap("dropped", {})]);
  const { source } = await shown(scene, "web", "in-sync");
  expect(await server.api.get(`/sources/${source}`)).toMatchObject({
    type: "discovered",
    deployer: "helm",
    evidence: "helm-record",
  });

  const pod = {
    apiVersion: "v1",
    kind: "Pod",
    spec: { restartPolicy: "Never", containers: [{ name: "task", image: "task" }] },
  };
  const hook = withMetadata(pod, { name: "hook", annotations: { "helm.sh/hook": "post-upgrade" } });
  const upgrade = scene.release([web("web:2"), hook]);
  expect((await shown(scene, "web", "unknown")).summary).toContain("pending-upgrade");
  if (version === 4) await server.stop().then(start);
  await until("the hook", () => cluster.admin.get(scene.at(hook)));
  await cluster.admin.patch(scene.at(hook), "merge", { status: { phase: "Succeeded" } }, { subresource: "status" });
  await upgrade;
  await shown(scene, "web", "in-sync", "web:2");
  await until("the dropped object to go", async () => (await rowsOf(scene, "dropped")).length === 0);

  await scene.helm("rollback", "shop", "1");
  await shown(scene, "web", "in-sync", "web:1");
  await scene.helm("uninstall", "shop");
  await until("the source to go", async () => (await server.api.request("GET", `/sources/${source}`)).status === 404);
  const revisions = await itemsOf(`/revisions?source=${source}`);
  expect(revisions.map(({ origin }) => origin.action)).toEqual(["uninstall", "rollback", "upgrade", "install"]);
  expect(await itemsOf(`/reconciliations?source=${source}`)).toEqual([]);
});

test("a release that a killed Helm left pending does not hide drift for ever", async () => {
  const scene = await deployersIn(cluster, "found");
  await scene.release([web(), configMap("settings", { a: "1" })]);
  await shown(scene, "settings", "in-sync");
  await scene.release([web("web:2"), configMap("settings", { a: "1" })]);
  const label = (version, ...labels) =>
    scene.kubectl("label", "--overwrite", "secret", `sh.helm.release.v1.shop.v${version}`, ...labels);
  await label(1, "status=deployed");
  await label(2, "status=pending-upgrade");
  await scene.kubectl("patch", "configmap", "settings", "-p", '{"data": {"a": "2"}}');
  await shown(scene, "settings", "unknown");
  await label(2, "modifiedAt=1");
  await shown(scene, "settings", "update");
  await shown(scene, "web", "in-sync");
});

test("replicas on PostgreSQL keep one source, and the next leader carries on", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const env = { DRIFTGATE_DATABASE_URL: await databaseOn(postgres.url), DRIFTGATE_SECRET_KEY: SECRET_KEY };
  const scene = await deployersIn(cluster, "paired");
  const startReplica = async () => {
    const options = { env, args: ["--kubeconfig", cluster.kubeconfig] };
    const replica = await startConfigured({ discover: { namespaces: [scene.namespace] } }, options);
    onTestFinished(() => replica.stop());
    return replica;
  };
  await scene.release([web()]);
  const [leader, { api }] = [await startReplica(), await startReplica()];
  const actions = async () => (await api.get("/revisions")).items.map(({ origin }) => origin.action);
  await scene.hotfix();
  const review = await api.reconciliation({ namespace: scene.namespace, name: "web" });
  expect((await api.approve(review)).state).toBe("applied");

  await leader.stop();
  await scene.release([web("web:2")]);
  await until("the upgrade to be followed", async () => (await actions()).includes("upgrade"));
  expect(await actions()).toEqual(["upgrade", "install"]);
  expect((await api.get("/reconciliations")).items.map(({ id }) => id)).toEqual([review.id]);
});

test.for([3, 4])("drift is put back on approval, and Helm %i then needs no flag", async (version) => {
  const scene = await deployersIn(cluster, "found", version);
  await scene.release([web(), configMap("settings", { a: "1" })]);
  await scene.hotfix();
  await scene.kubectl("delete", "configmap", "settings");
  await putBack(scene, "web");
  await putBack(scene, "settings", "create");
  expect(await scene.image()).toBe("web:1");
  await scene.release([web("web:2"), configMap("settings", { a: "2" })]);
  await shown(scene, "settings", "in-sync", '"a":"2"');
  expect(await scene.image()).toBe("web:2");
});

test.for([[[]], [["--server-side"]]])("kubectl apply %s is followed, and an edit can be put back", async ([flags]) => {
  const scene = await deployersIn(cluster, "found");
  await scene.apply([web(), configMap("settings", { a: "1", b: "1" }), configMap("gone", { a: "1" })], ...flags);
  const { source } = await shown(scene, "settings", "in-sync");
  await scene.apply([web("web:2"), configMap("settings", { a: "2" })], ...flags);
  await scene.kubectl("delete", "configmap", "gone");
  await shown(scene, "web", "in-sync", "web:2");
  await shown(scene, "settings", "in-sync", '"a":"2"');
  await until("the deleted object to go", async () => (await rowsOf(scene, "gone")).length === 0);
  expect(await itemsOf(`/reconciliations?source=${source}`)).toEqual([]);

  await scene.hotfix();
  // This takes the only field that the applier had.
  await scene.kubectl("patch", "configmap", "settings", "-p", '{"data": {"a": "3"}}');
  for (const name of ["web", "settings"]) await putBack(scene, name);
  expect(await scene.image()).toBe("web:2");
  await scene.apply([web("web:3"), configMap("settings", { a: "4" })], ...flags);
  await shown(scene, "web", "in-sync", "web:3");
});

test("an edit whose applied value is unknown has no patch, and can be kept", async () => {
  const scene = await deployersIn(cluster, "found");
  await scene.apply([web()], "--server-side", "--field-manager=kustomize-controller");
  await scene.hotfix();
  await scene.kubectl("scale", "deployment/web", "--replicas=2");
  const { id, source, reconciliationId, plan } = await shown(scene, "web", "update");
  expect([reconciliationId, plan.patch]).toEqual([null, []]);

  for (const path of [IMAGE, "spec.replicas"]) {
    const { rule, items } = await server.api.call("POST", `/sources/${source}/rules/preview`, {
      objectId: id,
      path,
      scope: "object",
    });
    expect(items).toHaveLength(1);
    await server.api.call("POST", `/sources/${source}/rules`, { rule, reason: "Wanted" });
  }
  expect((await shown(scene, "web", "in-sync")).plan.problems[0].message).toContain("Only ownership");
});

test("a source of the user's own comes first, and nobody else can make or change a discovered one", async () => {
  const scene = await deployersIn(cluster, "found");
  await scene.apply([configMap("settings", { a: "1" }), configMap("other", { a: "1" })]);
  const { source } = await shown(scene, "settings", "in-sync");
  await server.api.push("own", [configMap("settings", { a: "2" })], { namespace: scene.namespace });
  expect((await shown(scene, "settings", "update")).source).toBe("own");
  await server.api.call("DELETE", "/sources/own");
  expect((await shown(scene, "settings", "in-sync")).source).toBe(source);

  const { deployer, evidence, unit } = await server.api.get(`/sources/${source}`);
  const answers = [
    await server.api.request("PUT", "/sources/mine", { type: "discovered", deployer, evidence, unit }),
    await server.api.request("PUT", `/sources/${source}`, { type: "push", prune: true }),
    await server.api.request("DELETE", `/sources/${source}`),
  ];
  expect(answers.map(({ status }) => status)).toEqual([400, 403, 403]);
});

test("no Secret shows, and a namespace's viewer sees only their part", async () => {
  const [scene, theirs, left] = await Promise.all(
    ["found", "found", "found-not"].map((it) => deployersIn(cluster, it)),
  );
  const secret = (name) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name },
    stringData: { password: canary(name) },
  });
  const copy = configMap("copy", { url: `db://app:${canary("recorded")}@db` });
  await left.apply([configMap("left-out", {})]);
  await scene.apply([secret("applied")]);
  await scene.release([secret("recorded"), copy, theirs.at(configMap("shared", {}))]);
  await scene.kubectl("patch", "secret", "applied", "-p", '{"stringData": {"password": "x"}}');
  await scene.kubectl("delete", "secret/recorded", "configmap/copy");
  const objects = [
    await shown(scene, "applied", "update"),
    await shown(scene, "recorded", "create"),
    await shown(scene, "copy", "create"),
  ];
  const reviews = await Promise.all(
    objects.map(({ reconciliationId: id }) => server.api.get(`/reconciliations/${id}`)),
  );
  const lists = await Promise.all(["/sources", "/revisions", "/audit", "/objects"].map(server.api.get));
  expect(canariesIn(JSON.stringify([objects, reviews, lists, server.output()]))).toEqual([]);
  expect(await rowsOf(left, "left-out")).toEqual([]);

  const { token } = await server.api.call("POST", "/tokens", {
    name: "theirs",
    role: "viewer",
    namespaces: [theirs.namespace],
  });
  const viewer = apiClient(server.url, token);
  expect((await viewer.get("/objects")).items.map(({ name }) => name)).toEqual(["shared"]);
  const { items: sources } = await viewer.get("/sources");
  expect(sources).toMatchObject([{ unit: { name: "shop" }, counts: { "in-sync": 1, create: 0 } }]);
  expect(JSON.stringify({ ...sources[0], name: "" })).not.toContain(scene.namespace);
});
