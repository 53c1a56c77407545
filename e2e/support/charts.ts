import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { getSource } from "../../lib/store/sources";
import { startTestEngine } from "./engine";
import { writeFiles } from "./repository";
import type { TestCluster } from "./test-cluster";
import { folderForTest } from "./test-folder";
import { until } from "./until";

const indented = (data) => Object.entries(data).map(([key, value]) => `  ${key}: ${value}\n`);
const template =
  (kind, field) =>
  (name, data, head = "") =>
    `${head}\napiVersion: v1\nkind: ${kind}\nmetadata:\n  name: ${name}\n${field}:\n${indented(data).join("")}`;
export const secretTemplate = template("Secret", "stringData");
export const mapTemplate = template("ConfigMap", "data");

/** A chart in a folder, the `helm` on the PATH to install it with, and a source `app` that reads it. */
export async function chartScene(cluster: TestCluster, templates: Record<string, string>, values = {}) {
  const [root, namespace] = [folderForTest(), await cluster.namespace()];
  const path = join(root, "chart");
  const write = (files) => writeFiles(path, files);
  write({ "Chart.yaml": { apiVersion: "v2", name: "shop", version: "1.0.0" }, "values.yaml": values });
  for (const [name, text] of Object.entries(templates)) write({ [`templates/${name}.yaml`]: text });
  const access = { roots: [root], credentials: {} };
  const env = { HOME: root, PATH: process.env.PATH, KUBECONFIG: cluster.kubeconfig };
  const at = (kind, name, apiVersion = "v1") => ({ apiVersion, kind, metadata: { name, namespace } });

  const scene = {
    namespace,
    write,
    at,
    gate: undefined,
    helm: (...flags) => promisify(execFile)("helm", ["upgrade", "-i", "app", path, "-n", namespace, ...flags], { env }),
    async serve(settings = {}, kubeconfig = cluster.kubeconfig) {
      scene.gate = await startTestEngine({ kubeconfig, access });
      await scene.gate.put("app", { type: "directory", path, namespace, intervalSeconds: 3600, ...settings });
      return scene.gate;
    },
    async restart() {
      await scene.gate.stop();
      scene.gate = await startTestEngine({ kubeconfig: cluster.kubeconfig, access, dataDir: scene.gate.dataDir });
      return scene.refresh();
    },
    refresh: () => scene.gate.sources.refresh("app"),
    source: () => getSource(scene.gate.store, "app"),
    async change(values) {
      write({ "values.yaml": values });
      return scene.refresh();
    },
    verdicts: async () => Object.fromEntries((await scene.gate.rows()).map(({ name, verdict }) => [name, verdict])),
    async approveAll() {
      await scene.gate.approveAll(await scene.gate.history({ state: ["pending"] }));
      const isSettled = async () => Object.values(await scene.verdicts()).every((each) => each === "in-sync");
      await until("all to be in sync", isSettled);
    },
    async secret(name) {
      const { data } = await cluster.admin.get(at("Secret", name));
      return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, atob(value)]));
    },
    map: async (name) => (await cluster.admin.get(at("ConfigMap", name))).data,
    /** All that a reviewer could read of the source. */
    async shown() {
      const objects = await Promise.all((await scene.gate.rows()).map(({ name }) => scene.gate.object(name)));
      const reviews = await Promise.all((await scene.gate.history()).map(({ id }) => scene.gate.reconciliation(id)));
      return JSON.stringify([objects, reviews, await scene.source(), scene.gate.logged]);
    },
  };
  return scene;
}
