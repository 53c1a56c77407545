import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, test } from "vitest";
import { readDocuments } from "../../lib/manifest/parse";
import { runCase } from "../support/case-runner";
import { startServe } from "../support/driftgate";
import { sharedCluster } from "../support/shared-cluster";

const CASES = join(import.meta.dirname, "../cases");
const files = readdirSync(CASES, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".yaml"));
const isCrd = (file) => file.startsWith("crds");

function load(file, namespace = "") {
  const [document] = readDocuments(readFileSync(join(CASES, file), "utf8").replaceAll("$NS", namespace), file);
  return document.value;
}

const cluster = sharedCluster();
let driftgate;

beforeAll(async () => {
  for (const file of files.filter(isCrd)) await cluster.installCrd(load(file));
  driftgate = await startServe({ kubeconfig: cluster.kubeconfig });
});
afterAll(() => driftgate?.stop());

for (const file of files.filter((file) => !isCrd(file)).sort()) {
  const { title, needsControllers } = load(file);
  test.concurrent.skipIf(needsControllers && !cluster.hasControllers)(`${file}: ${title}`, async () => {
    const namespace = await cluster.namespace("case");
    await runCase(load(file, namespace), namespace, cluster, driftgate.api);
    await driftgate.api.call("DELETE", `/sources/${namespace}`);
  });
}
