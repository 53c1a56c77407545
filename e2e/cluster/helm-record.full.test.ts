import { execFile } from "node:child_process";
import { delimiter } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { getRevision } from "../../lib/review/read";
import { chartScene, mapTemplate, secretTemplate } from "../support/charts";
import { startTestEngine } from "../support/engine";
import { helm3Folder, renderersFolder } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
const { PATH } = process.env;
const use = async (folder) => void (process.env.PATH = [await folder(), PATH].join(delimiter));
const size = mapTemplate("size", { size: "{{ .Values.size }}", tier: "{{ .Values.tier | default `none` }}" });

async function releaseScene(templates, values = { size: "small" }) {
  const scene = await chartScene(cluster, templates, values);
  const env = { HOME: folderForTest(), PATH: process.env.PATH, KUBECONFIG: kubeconfig };
  const run = async (...args) => (await promisify(execFile)("helm", [...args, "-n", scene.namespace], { env })).stdout;
  const path = `/api/v1/namespaces/${scene.namespace}/secrets?labelSelector=owner%3Dhelm`;
  const records = async () =>
    Object.fromEntries(
      (await admin.send("GET", path)).items.map(({ metadata: { labels } }) => [labels.version, labels.status]),
    );
  const revision = async () =>
    getRevision({ ...scene.gate.store, healthOf: async () => new Map() }, (await scene.source()).revisionId);
  const approve = async () => scene.gate.approveAll(await scene.gate.history({ state: ["pending"] }));
  const untilStep = (kind, state) =>
    until(`the ${kind} step to be ${state}`, async () =>
      (await revision()).steps.find((step) => step.kind === kind && step.state === state),
    );
  return Object.assign(scene, {
    ...{ run, records, revision, approve, untilStep },
    json: async (...args) => JSON.parse(await run(...args, "-o", "json")),
    release: async () => (await approve(), untilStep("record", "done")),
  });
}

describe.each([
  ["Helm 4", renderersFolder],
  ["Helm 3", helm3Folder],
])("with %s", (_, folder) => {
  beforeAll(() => use(folder), 300_000);

  test("Helm lists, shows, rolls back, upgrades and uninstalls what Driftgate upgraded", async () => {
    const db = secretTemplate("db", { password: "{{ randAlphaNum 16 }}" });
    const scene = await releaseScene({ size, db, old: mapTemplate("old", { a: "x" }) });
    await scene.helm("--set=tier=gold");
    const { password } = await scene.secret("db");
    await admin.patch(scene.at("Secret", "db"), "merge", { stringData: { token: "theirs" } });
    await scene.serve({ helm: { values: { tier: "gold" } } });
    expect(await scene.records()).toEqual({ 1: "deployed" });

    const farewell =
      "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: bye\n  annotations: {helm.sh/hook: post-delete}";
    scene.write({
      "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 2.0.0\nappVersion: 1.5",
      "templates/old.yaml": "",
      "templates/extra.yaml": mapTemplate("extra", { a: "x" }),
      "templates/bye.yaml": farewell,
      "templates/NOTES.txt": "It is {{ .Values.size }}",
    });
    await scene.change({ size: "large" });
    await scene.untilStep("record", "upcoming");
    await scene.release();
    const { revisionId } = await scene.source();
    expect((await scene.refresh()).revisionId).toBe(revisionId);
    await scene.gate.stop();

    expect(await scene.json("list")).toMatchObject([{ chart: "shop-2.0.0", app_version: "1.5", status: "deployed" }]);
    expect((await scene.json("history", "app")).map(({ status }) => status)).toEqual(["superseded", "deployed"]);
    expect(await scene.json("get", "values", "app")).toEqual({ tier: "gold" });
    const all = await scene.run("get", "all", "app");
    for (const text of [password, "It is large", "size: large", "post-delete", "shop/templates/extra.yaml"])
      expect(all).toContain(text);

    await scene.run("rollback", "app");
    expect([await scene.map("size"), await admin.get(scene.at("ConfigMap", "extra"))]).toMatchObject([
      { size: "small" },
      null,
    ]);
    await scene.run("rollback", "app", "2");
    expect([(await scene.map("size")).size, await scene.secret("db")]).toEqual([
      "large",
      { password, token: "theirs" },
    ]);
    await scene.helm("--reuse-values", "--set=size=huge");
    expect(await scene.map("size")).toEqual({ size: "huge", tier: "gold" });
    await scene.run("rollback", "app", "2");
    await scene.run("uninstall", "app");
    const left = (await admin.send("GET", `/api/v1/namespaces/${scene.namespace}/configmaps`)).items;
    expect(left.map(({ metadata }) => metadata.name).filter((name) => name !== "kube-root-ca.crt")).toEqual(["bye"]);
  });

  test("an install and a rollback each leave a record, and the source at rest", async () => {
    const stamp = mapTemplate("stamp", { at: "r{{ .Release.Revision }}-{{ .Release.IsInstall }}" });
    const scene = await releaseScene({ size, stamp });
    const gate = await scene.serve();
    async function releaseAndRest(at) {
      await scene.release();
      const { revisionId } = await scene.source();
      expect(await scene.refresh()).toMatchObject({ revisionId, counts: { "in-sync": 2 } });
      expect(await scene.map("stamp")).toEqual({ at });
      return revisionId;
    }
    const first = await releaseAndRest("r1-true");
    expect((await admin.get(scene.at("ConfigMap", "size"))).metadata).toMatchObject({
      labels: { "app.kubernetes.io/managed-by": "Helm" },
      annotations: { "meta.helm.sh/release-name": "app", "meta.helm.sh/release-namespace": scene.namespace },
    });
    await scene.change({ size: "large" });
    await releaseAndRest("r2-false");
    await gate.sources.rollBack("app", first, "tester");
    await releaseAndRest("r1-true");
    expect(await scene.records()).toEqual({ 1: "superseded", 2: "superseded", 3: "deployed" });
    expect(await scene.json("get", "values", "app", "--all")).toEqual({ size: "small" });

    await scene.helm("--set=size=huge");
    expect((await scene.map("size")).size).toBe("huge");
  });
});

describe("whichever Helm", () => {
  beforeAll(() => use(renderersFolder), 300_000);
  const record = (scene, version) => scene.at("Secret", `sh.helm.release.v1.app.v${version}`);
  const addRecord = (scene, version, status) => {
    const { metadata, ...rest } = record(scene, version);
    const labels = { owner: "helm", name: "app", version: String(version), status };
    return admin.create({ ...rest, metadata: { ...metadata, labels } });
  };

  test("a revision waits for Helm, and one that is partly approved leaves no record", async () => {
    const scene = await releaseScene({ size, other: mapTemplate("other", { size: "{{ .Values.size }}" }) });
    await scene.helm();
    const gate = await scene.serve();
    await addRecord(scene, 2, "pending-upgrade");
    await scene.change({ size: "large" });
    await gate.decide("reject", await gate.open("other"));
    await scene.approve();
    expect((await scene.untilStep("check", "waiting")).message).toContain("pending-upgrade");
    expect((await scene.map("size")).size).toBe("small");

    await admin.delete(record(scene, 2));
    await gate.untilObject("size", ({ verdict }) => verdict === "in-sync");
    await scene.untilStep("record", "skipped");
    expect(await scene.records()).toEqual({ 1: "deployed" });
  });

  const hook = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: hook\n  annotations: {helm.sh/hook: pre-upgrade}";
  const pendingIn = async (gate) =>
    (await gate.history({ state: ["pending"] })).map(({ object }) => object.name).sort();

  test("what was deleted before the adoption is drift, and is put back once Helm is at rest", async () => {
    const scene = await releaseScene({ size, hook, db: secretTemplate("db", { password: "{{ randAlphaNum 16 }}" }) });
    await scene.helm();
    await Promise.all([admin.delete(scene.at("ConfigMap", "size")), admin.delete(scene.at("Secret", "db"))]);
    const gate = await scene.serve();
    expect(await pendingIn(gate)).toEqual(["db", "size"]);

    await addRecord(scene, 2, "pending-upgrade");
    await scene.approve();
    await until("the wait", async () => (await gate.open("size")).message?.includes("pending-upgrade"));
    await admin.delete(record(scene, 2));
    await gate.untilObject("size", ({ verdict }) => verdict === "in-sync");
    expect([(await scene.revision()).steps, await scene.records()]).toEqual([[], { 1: "deployed" }]);
  });

  test("a new value waits for the hooks, though it overwrites an edit from before the adoption", async () => {
    const scene = await releaseScene({ size, hook });
    await scene.helm();
    await admin.patch(scene.at("ConfigMap", "size"), "merge", { data: { size: "hot" } }, { manager: "kubectl-edit" });
    expect(await pendingIn(await scene.serve({ helm: { values: { size: "large" } } }))).toEqual(["hook", "size"]);
  });

  test("a release that Flux manages gets its drift put back, and no new revision", async () => {
    const scene = await releaseScene({ size });
    await scene.helm();
    const labels = { "helm.toolkit.fluxcd.io/name": "app" };
    await admin.patch(scene.at("ConfigMap", "size"), "merge", { metadata: { labels } }, { manager: "helm-controller" });
    const gate = await scene.serve();
    await admin.patch(scene.at("ConfigMap", "size"), "merge", { data: { size: "hot" } }, { manager: "kubectl-edit" });
    await gate.untilObject("size", ({ reconciliationId }) => reconciliationId);
    expect((await gate.apply("size")).state).toBe("applied");

    await scene.change({ size: "large" });
    await scene.approve();
    expect((await scene.untilStep("check", "failed")).message).toContain("Flux manages");
    expect([(await scene.map("size")).size, await scene.records()]).toEqual(["small", { 1: "deployed" }]);
  });

  test("objects that were there before the first record become Helm's", async () => {
    const scene = await releaseScene({
      size,
      other: mapTemplate("other", { tier: "{{ .Values.tier | default `none` }}" }),
    });
    await admin.create({ ...scene.at("ConfigMap", "other"), data: { tier: "none" } }, { manager: "driftgate" });
    await scene.serve();
    await scene.release();
    await scene.gate.stop();
    await scene.helm("--set=tier=gold");
    expect(await scene.map("other")).toEqual({ tier: "gold" });
  });

  test("a failed release leads back, with a warning of its migration and with the rollback's own hook", async () => {
    const migrate = JSON.stringify({
      ...{
        apiVersion: "v1",
        kind: "Pod",
        metadata: { name: "migrate", annotations: { "helm.sh/hook": "post-upgrade" } },
      },
      spec: { containers: [{ name: "it", image: "migrate:{{ .Values.size }}" }] },
    });
    const undo =
      "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: undo\n  annotations: {helm.sh/hook: pre-rollback}";
    const scene = await releaseScene({ size, migrate, undo });
    await scene.helm();
    const gate = await scene.serve();
    const good = (await scene.source()).revisionId;
    await scene.change({ size: "large" });
    await until("the hook's review", async () => (await gate.history({ state: ["pending"] })).length === 2);
    await scene.approve();
    const pod = await until("the hook", () => admin.get(scene.at("Pod", "migrate")));
    await admin.patch(pod, "merge", { status: { phase: "Failed" } }, { subresource: "status" });
    await scene.untilStep("hook", "failed");
    expect((await scene.revision()).rollback).toMatchObject({ to: { id: good }, whyNot: null });

    const { flags } = await gate.sources.rollBack("app", good, "tester");
    expect(flags).toMatchObject([{ kind: "cannot-undo", message: expect.stringMatching(/Pod \S+migrate/) }]);
    await scene.untilStep("hook", "waiting");
    await scene.release();
    expect([await scene.map("size"), await admin.get(scene.at("ConfigMap", "undo"))]).toMatchObject([
      { size: "small" },
      {},
    ]);
    expect(await scene.records()).toEqual({ 1: "superseded", 2: "deployed" });
  });

  test("after a crash the record is not doubled, and the history keeps to ten", async () => {
    const scene = await releaseScene({ size });
    await scene.helm();
    for (let version = 2; version <= 10; version++) await addRecord(scene, version, "failed");
    const before = await scene.serve();
    await scene.change({ size: "large" });
    await before.stop();

    const outage = { kind: "unavailable", doubt: { cause: "outage", message: "Gone" } };
    const intercept = () => ({ delete: async () => outage });
    scene.gate = await startTestEngine({ kubeconfig, dataDir: before.dataDir, intercept });
    await scene.approve();
    await until("the record", async () => (await scene.records())[11]);
    await scene.restart();
    await scene.untilStep("record", "done");
    expect(Object.keys(await scene.records())).toEqual(["2", "3", "4", "5", "6", "7", "8", "9", "10", "11"]);
  });
});
