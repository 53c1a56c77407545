import { KubeConfig, NetworkingV1Api } from "@kubernetes/client-node";
import { plan } from "driftgate/plan";
import { expect, test } from "vitest";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();

test("client-node's renamed fields survive a create and a patch, and a stale patch is refused", async () => {
  const config = new KubeConfig();
  config.loadFromFile(cluster.kubeconfig);
  const api = config.makeApiClient(NetworkingV1Api);
  const where = { name: "web", namespace: await cluster.namespace(), fieldManager: "operator" };
  const peer = (app) => ({ podSelector: { matchLabels: { app } } });
  const policy = (...apps) => ({
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name: "web", namespace: where.namespace },
    spec: { podSelector: {}, ingress: apps.map((app) => ({ _from: [peer(app)], ports: [{ port: 80 }] })) },
  });
  const planFor = async (desired) => {
    const [observed = null] = (await api.listNamespacedNetworkPolicy(where)).items;
    return plan({ desired, observed, fieldManager: "operator" });
  };
  const peers = async () => (await cluster.admin.get(policy())).spec.ingress.flatMap(({ from }) => from);

  await api.createNamespacedNetworkPolicy({ ...where, body: (await planFor(policy("a"))).object });
  expect(await peers()).toEqual([peer("a")]);
  expect((await planFor(policy("a"))).verdict).toBe("in-sync");

  const { patch } = await planFor(policy("b", "c"));
  await api.patchNamespacedNetworkPolicy({ ...where, body: patch });
  expect(await peers()).toEqual([peer("b"), peer("c")]);
  expect((await planFor(policy("b", "c"))).verdict).toBe("in-sync");
  await expect(api.patchNamespacedNetworkPolicy({ ...where, body: patch })).rejects.toMatchObject({ code: 409 });
});
