import { configMap, inNamespace } from "./engine";

/** A new source with a namespace of the same name, which already holds `live`. */
export async function reviewedSource(cluster, api, desired, live = []) {
  const { admin } = cluster;
  const source = await cluster.namespace("review");
  for (const object of live) await admin.apply(inNamespace(source, object), { manager: "kubectl" });
  const push = (objects, settings) => api.push(source, objects, { namespace: source, ...settings });
  return {
    ...(await push(desired)),
    source,
    push,
    open: (name) => api.reconciliation({ source, name }),
    verdict: async (name) => (await api.object({ source, name })).verdict,
    edit: (name, data, manager = "kubectl-edit") =>
      admin.patch(inNamespace(source, configMap(name)), "merge", { data }, { manager }),
  };
}
