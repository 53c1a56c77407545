import { expect, test } from "vitest";
import { targetsOf } from "./settings";

const declared = [{ name: "prod", context: "eks" }];

test.each([
  [{ kubeconfig: "named" }, { DRIFTGATE_IN_CLUSTER: "true" }, [{ kubeconfig: "named" }]],
  [{ context: ["a", "b", "a"] }, {}, [{ context: "a" }, { context: "b" }]],
  [{ kubeconfig: "named", context: ["a"] }, {}, [{ kubeconfig: "named", context: "a" }]],
  [{ inCluster: true }, {}, [{ inCluster: true }]],
  [{}, { DRIFTGATE_IN_CLUSTER: "true" }, [{ inCluster: true }]],
  [{}, {}, declared],
])("%j with %j is %j", (choice, env, targets) => expect(targetsOf(choice, declared, env)).toEqual(targets));

test("never picks a cluster that nobody named", () => {
  const env = { KUBECONFIG: "own", KUBERNETES_SERVICE_HOST: "127.0.0.1", DRIFTGATE_IN_CLUSTER: "false" };
  expect(() => targetsOf({}, [], env)).toThrow(/Choose a cluster/);
});
