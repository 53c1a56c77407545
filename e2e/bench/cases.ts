// Scores Driftgate and kubectl on the same cases. Run it with `npm run bench:cases`, after a build.
import PQueue from "p-queue";
import { test } from "vitest";
import { CASE_FILES, installCaseCrds, loadCase } from "../support/case-files";
import { runCase } from "../support/case-runner";
import { driftgateTool, kubectlTool } from "../support/case-tools";
import { startServe } from "../support/driftgate";
import { startTestCluster } from "../support/test-cluster";

// kubectl has nothing like rules, so the cases that use them would only flatter Driftgate.
const files = CASE_FILES.filter((file) => !loadCase(file).rules);

const TOOLS = {
  Driftgate: (_, server) => driftgateTool(server.api),
  "kubectl, client-side": (cluster) => kubectlTool(cluster, []),
  "kubectl, server-side": (cluster) => kubectlTool(cluster, ["--server-side", "--force-conflicts"]),
};

test.each(Object.keys(TOOLS))("%s", async (name) => {
  const cluster = await startTestCluster();
  const server = await startServe({ kubeconfig: cluster.kubeconfig });
  try {
    await installCaseCrds(cluster);
    const passes = async (file) => {
      const namespace = await cluster.namespace("case");
      return runCase(loadCase(file, namespace), namespace, cluster, TOOLS[name](cluster, server)).then(
        () => true,
        () => false,
      );
    };
    const passed = await new PQueue({ concurrency: 4 }).addAll(files.map((file) => () => passes(file)));
    console.log(`${name}: ${passed.filter(Boolean).length} of ${files.length}`);
    console.log(`  wrong: ${files.filter((_, index) => !passed[index]).join(" ") || "none"}\n`);
  } finally {
    await server.stop();
    await cluster.stop();
  }
});
