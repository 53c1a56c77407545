import { homedir } from "node:os";
import { expect, test } from "vitest";
import { targetOf } from "./target";

test.each([
  [{ kubeconfig: "named" }, { KUBECONFIG: "own", DRIFTGATE_IN_CLUSTER: "true" }, { kubeconfig: "named" }],
  [{ context: "staging" }, { KUBECONFIG: "own:" }, { kubeconfig: "own", context: "staging" }],
  [{ context: "staging" }, {}, { kubeconfig: `${homedir()}/.kube/config`, context: "staging" }],
  [{ inCluster: true }, {}, { inCluster: true }],
  [{}, { DRIFTGATE_IN_CLUSTER: "true" }, { inCluster: true }],
])("%j with %j is %j", (choice, env, target) => expect(targetOf(choice, env)).toEqual(target));

test("never picks a cluster that nobody named", () => {
  const env = { KUBECONFIG: "own", KUBERNETES_SERVICE_HOST: "127.0.0.1", DRIFTGATE_IN_CLUSTER: "false" };
  expect(() => targetOf({}, env)).toThrow(/Choose a cluster/);
  expect(() => targetOf({ context: "staging" }, { KUBECONFIG: "a:b" })).toThrow(/several files/);
});
