import { afterAll, beforeAll, test } from "vitest";
import { CASE_FILES, installCaseCrds, loadCase } from "../support/case-files";
import { runCase } from "../support/case-runner";
import { driftgateTool } from "../support/case-tools";
import { startServe } from "../support/driftgate";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
let driftgate;

beforeAll(async () => {
  await installCaseCrds(cluster);
  driftgate = await startServe({ kubeconfig: cluster.kubeconfig });
});
afterAll(() => driftgate?.stop());

for (const file of CASE_FILES) {
  const { title, needsControllers } = loadCase(file);
  test.concurrent.skipIf(needsControllers && !cluster.hasControllers)(`${file}: ${title}`, async () => {
    const namespace = await cluster.namespace("case");
    await runCase(loadCase(file, namespace), namespace, cluster, driftgateTool(driftgate.api));
    await driftgate.api.call("DELETE", `/sources/${namespace}`);
  });
}
