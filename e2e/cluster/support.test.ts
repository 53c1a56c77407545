import { expect, test } from "vitest";
import { adminClient } from "../support/admin";
import { sharedCluster } from "../support/shared-cluster";

// Other tests conclude "nothing was written" from these helpers, so they must be seen to notice a write.
const cluster = sharedCluster();
const configMap = (namespace) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings", namespace } });

test("the audit log tells Driftgate's real writes from its dry runs and from the admin's", async () => {
  const namespace = await cluster.namespace();
  const driftgate = adminClient(cluster.kubeconfig);
  const path = `/api/v1/namespaces/${namespace}/configmaps`;

  await driftgate.send("POST", `${path}?dryRun=All`, configMap(namespace));
  await cluster.admin.create(configMap(namespace));
  await driftgate.send("DELETE", `${path}/settings`, { dryRun: ["All"] });
  expect(await cluster.audit.writes({ namespace })).toEqual([]);

  await driftgate.patch(configMap(namespace), "merge", { data: { level: "debug" } });
  await driftgate.delete(configMap(namespace));
  expect(await cluster.audit.writes({ namespace })).toMatchObject([
    { user: "driftgate", verb: "patch", name: "settings", code: 200 },
    { user: "driftgate", verb: "delete", name: "settings", code: 200 },
  ]);
});

test("a restricted user has the rights given, and no others", async () => {
  const namespace = await cluster.namespace();
  await cluster.kubectl(["create", "configmap", "settings", "--namespace", namespace]);
  const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get"] }];
  const reader = adminClient((await cluster.restrictedUser(rules, namespace)).kubeconfig);

  expect(await reader.get(configMap(namespace))).toMatchObject({ metadata: { name: "settings" } });
  await expect(reader.delete(configMap(namespace))).rejects.toMatchObject({ status: 403 });
  await expect(reader.get(configMap("default"))).rejects.toMatchObject({ status: 403 });
});

test("the admin client writes under a named manager, and keeps 64-bit integers", async () => {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  await cluster.installCrd({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "counters.support.example.com" },
    spec: {
      group: "support.example.com",
      scope: "Namespaced",
      names: { kind: "Counter", plural: "counters" },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  });
  const metadata = { name: "big", namespace: await cluster.namespace() };
  const counter = { apiVersion: "support.example.com/v1", kind: "Counter", metadata, spec: { count: 2n ** 63n - 1n } };

  await cluster.admin.apply(counter, { manager: "helm" });
  expect(await cluster.admin.get(counter)).toMatchObject({
    metadata: { managedFields: [{ manager: "helm", operation: "Apply" }] },
    spec: counter.spec,
  });
});
