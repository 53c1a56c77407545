import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { sourceSettingsSchema } from "../../lib/model/records";
import { getRevisionRow } from "../../lib/store/revisions";
import { getSource } from "../../lib/store/sources";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { pathWithRenderers } from "../support/programs";
import { initRepository, writeFiles } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
const CHART = { "app/Chart.yaml": { apiVersion: "v2", name: "app", version: "1.0.0" } };
const list = (...items) => ({ apiVersion: "v1", kind: "List", items });

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

async function start() {
  const root = folderForTest();
  const [namespace, repository] = [await cluster.namespace(), initRepository(root)];
  const access = { roots: [root], credentials: {} };
  const settings = { type: "git", url: root, ref: "main", path: "app", namespace };
  return { namespace, repository, access, settings, gate: await startTestEngine({ kubeconfig, access }) };
}

test.each([
  ["plain", "app/web.yaml", {}],
  ["kustomize", "app/web.yaml", { "app/kustomization.yaml": { resources: ["web.yaml"] } }],
  ["helm", "app/templates/web.yaml", CHART],
])("%s: a commit is reviewed and applied, and a bad one changes nothing", async (renderer, file, files) => {
  const { namespace, repository, settings, gate } = await start();
  const web = (size) => ({ [file]: configMap("web", { size }) });
  const hash = repository.commit("Add web", { ...files, ...web("1") });
  const { revisionId } = await gate.put("app", settings);
  const commit = { hash, author: "Test Author", subject: "Add web" };
  expect((await getRevisionRow(gate.store, revisionId)).origin).toEqual({ type: "git", renderer, commit });
  expect(await gate.object("web")).toMatchObject({ verdict: "create", file });
  expect(await gate.apply("web")).toMatchObject({ state: "applied" });
  await gate.untilObject("web", ({ verdict }) => verdict === "in-sync");
  const helmMarks = { "meta.helm.sh/release-name": "app", "meta.helm.sh/release-namespace": namespace };
  const { annotations } = (await admin.get(inNamespace(namespace, configMap("web")))).metadata;
  expect(annotations).toEqual(renderer === "helm" ? helmMarks : undefined);

  repository.commit("Grow", web("2"));
  const good = await gate.sources.refresh("app");
  const review = await gate.open("web");
  repository.commit("Break", { [file]: "data: [" });
  expect(await gate.sources.refresh("app")).toMatchObject({
    revisionId: good.revisionId,
    lastError: expect.stringContaining("web.yaml"),
  });
  expect(await gate.open("web")).toMatchObject({ id: review.id, state: "pending" });

  repository.git("reset", "--quiet", "--hard", hash);
  repository.commit("Rewrite", web("3"));
  const rewritten = await gate.sources.refresh("app");
  expect(rewritten.lastError).toBeNull();
  expect(await gate.reconciliation(review.id)).toMatchObject({ state: "superseded" });

  repository.git("branch", "--move", "other");
  expect(await gate.sources.refresh("app")).toMatchObject({
    revisionId: rewritten.revisionId,
    lastError: 'The repository has no branch or tag named "main".',
  });
  expect((await gate.open("web")).plan.desired.data).toEqual({ size: "3" });
});

test("a random chart makes a revision only when its objects change, and its values are never shown or stored bare", async () => {
  const { repository, access, settings, gate } = await start();
  const template =
    "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  a: '{{ randAlpha 20 }}{{ .Values.db.pw }}'\n  b: '{{ .Values.more }}'";
  repository.commit("Add", { ...CHART, "app/templates/db.yaml": template });
  const { revisionId, helm } = await gate.put("app", { ...settings, helm: { values: { db: { pw: "hunter2" } } } });
  expect(helm.values).toEqual({ db: { pw: "<masked>" } });
  expect(await gate.put("app", { ...settings, helm, prune: true })).toMatchObject({ revisionId });
  await expect(gate.put("app", { ...settings, helm, ref: "other" })).rejects.toThrow(
    "Give the value of helm.values.db.pw",
  );

  repository.commit("Unrelated", { "README.md": "Hello" });
  expect(await gate.sources.refresh("app")).toMatchObject({ revisionId, lastError: null });
  await gate.stop();
  for (const name of readdirSync(gate.dataDir))
    expect(readFileSync(join(gate.dataDir, name), "latin1")).not.toContain("hunter2");

  const again = await startTestEngine({ kubeconfig, access, dataDir: gate.dataDir });
  expect(await again.sources.refresh("app")).toMatchObject({ revisionId, lastError: null });
  // What the chart drew is kept, so only a value that it uses makes a new revision.
  repository.commit("Unused", { "app/values.yaml": { unused: 1 } });
  expect(await again.sources.refresh("app")).toMatchObject({ revisionId, lastError: null });
  repository.commit("Values", { "app/values.yaml": { more: 1 } });
  expect((await again.sources.refresh("app")).revisionId).not.toBe(revisionId);
});

test("a folder is watched, with the bases that it uses, and a duplicate changes nothing", async () => {
  const {
    repository: { path },
    namespace,
    gate,
  } = await start();
  writeFiles(path, {
    "app/kustomization.yaml": { resources: ["../base"] },
    "base/kustomization.yaml": { resources: ["a.yaml"] },
    "base/a.yaml": configMap("a", {}),
  });
  await gate.put("app", { type: "directory", path: join(path, "app"), namespace, intervalSeconds: 3600 });
  await gate.sources.refresh("app");
  writeFiles(path, { "base/a.yaml": list(configMap("a", {}), configMap("b", {})) });
  expect(await gate.untilObject("b", ({ verdict }) => verdict === "create")).toMatchObject({ file: "base/a.yaml" });

  writeFiles(path, { "base/a.yaml": list(configMap("a", {}), inNamespace(namespace, configMap("a", {}))) });
  expect(await until("an error", async () => (await getSource(gate.store, "app")).lastError)).toContain("duplicate");
  expect(await gate.rows()).toMatchObject([{ verdict: "create" }, { verdict: "create" }]);
  await expect(gate.push([])).rejects.toThrow("manifests cannot be pushed");
});

test("a declared source is saved though its repository fails, and only its file can change it", async () => {
  const { settings, gate } = await start();
  await expect(gate.put("app", settings)).rejects.toThrow("no branch or tag");
  await expect(getSource(gate.store, "app")).rejects.toThrow("no source named");

  await gate.sources.put("app", sourceSettingsSchema.parse(settings), "driftgate.yaml", undefined, {
    declaredIn: "gate.yaml",
  });
  expect(await until("an error", async () => (await getSource(gate.store, "app")).lastError)).toContain("no branch");
  await expect(gate.put("app", {})).rejects.toThrow("declared in gate.yaml");
  await expect(gate.sources.delete("app", "tester")).rejects.toThrow("declared in gate.yaml");
});
