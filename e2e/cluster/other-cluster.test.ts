import { expect, onTestFinished, test } from "vitest";
import { startServe } from "../support/driftgate";
import { sharedCluster } from "../support/shared-cluster";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { startTestCluster } from "../support/test-cluster";
import { until } from "../support/until";

test("an approval given for one cluster writes nothing to another of the same name", async () => {
  const [other, dataDir] = [await startTestCluster(), temporaryFolder()];
  onTestFinished(() => other.stop().then(() => removeFolder(dataDir)));
  const namespace = await other.namespace("only-there");

  // The namespace is missing here, so the approved create waits.
  const first = await startServe({ kubeconfig: sharedCluster().kubeconfig, dataDir });
  await first.api.push("shop", [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings", namespace } }]);
  const { id, digest } = await first.api.reconciliation({ source: "shop" });
  await first.api.call("POST", `/reconciliations/${id}/approve`, { digest });
  await first.stop();

  const second = await startServe({ kubeconfig: other.kubeconfig, dataDir });
  onTestFinished(() => second.stop());
  const settled = await until("the approval to end", async () => {
    const now = await second.api.get(`/reconciliations/${id}`);
    return !["approved", "applying"].includes(now.state) && now;
  });
  expect(settled.state).toBe("superseded");
  expect(await other.audit.writes({ namespace })).toEqual([]);
});
