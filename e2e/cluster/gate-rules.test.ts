import { expect, onTestFinished, test } from "vitest";
import { apiClient } from "../support/api-client";
import { startConfigured } from "../support/driftgate";
import { sharedCluster } from "../support/shared-cluster";

const GATE = { type: "gate", mode: "hold", namespaces: ["shop"], kinds: ["Deployment.apps"], failurePolicy: "Fail" };
const rule = { paths: ["spec.replicas"], compare: "ignore" };

test("neither an approver nor the file's top-level rules open a gate", async () => {
  const sources = [
    { name: "declared", ...GATE },
    { name: "shop", type: "push" },
  ];
  const args = ["--kubeconfig", sharedCluster().kubeconfig];
  const { api, url, stop } = await startConfigured({ rules: [rule], sources }, { args });
  onTestFinished(() => stop());
  expect((await api.get("/sources/declared")).rules).toEqual([]);
  expect((await api.get("/sources/shop")).rules).toEqual([rule]);

  await api.call("PUT", "/sources/gate", GATE);
  const approver = apiClient(url, (await api.call("POST", "/tokens", { name: "one", role: "approver" })).token);
  const { version } = await api.get("/sources/gate/rules");
  for (const [method, path, body] of [
    ["POST", "/rules", { rule, reason: "Mine" }],
    ["POST", "/rules", { rule: { ...rule, match: { namespace: "shop" } }, reason: "Mine" }],
    ["PUT", "/rules", { rules: [rule], version }],
    ["PUT", "", { ...GATE, rules: [rule] }],
  ])
    expect((await approver.request(method, `/sources/gate${path}`, body)).status).toBe(403);

  await approver.call("POST", "/sources/shop/rules", { rule, reason: "Autoscaled" });
  expect((await api.call("POST", "/sources/gate/rules", { rule, reason: "Autoscaled" })).rules).toHaveLength(1);
});
