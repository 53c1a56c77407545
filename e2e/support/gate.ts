import { randomBytes } from "node:crypto";
import { freePort } from "../../lib/sandbox/control-plane";
import { startServe } from "./driftgate";
import type { TestCluster } from "./test-cluster";
import { until } from "./until";

type Cluster = Pick<TestCluster, "admin">;
type Server = Pick<Awaited<ReturnType<typeof startServe>>, "api">;

/**
 * Applies a gate's webhook configuration, and resolves once the API server goes by it. The function that it gives
 * removes it, and resolves once the API server no longer does.
 */
export async function applyGateManifest({ admin }: Cluster, manifest) {
  // A configuration takes effect as a whole, so a second webhook, which always fails, tells when without being a write.
  const name = `canary-${randomBytes(4).toString("hex")}`;
  const labels = { [name]: "canary" };
  const canary = {
    name: `${name}.driftgate.test`,
    // A Service that does not exist, so nothing is dialled.
    clientConfig: { service: { namespace: "default", name } },
    rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] }],
    objectSelector: { matchLabels: labels },
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
  };
  const isLive = () =>
    admin.send("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", { metadata: { name, labels } }).then(
      () => false,
      (error) => error.message.includes(canary.name) || Promise.reject(error),
    );
  await admin.apply({ ...manifest, webhooks: [...manifest.webhooks, canary] });
  await until("the gate to be in effect", isLive);

  return async function remove() {
    if (await admin.get(manifest)) await admin.delete(manifest);
    await until("the gate to be forgotten", async () => !(await isLive()));
  };
}

/**
 * Makes a gate source on a server that has a `--gate-port`, and puts it into effect. `settings` needs `namespaces` and
 * `kinds`, and may have a `name`. It holds writes, and refuses them if Driftgate is down, unless they say otherwise.
 */
export async function installGate(cluster: Cluster, { api }: Server, { name, ...settings }) {
  const source = name ?? `gate-${randomBytes(4).toString("hex")}`;
  await api.call("PUT", `/sources/${source}`, { type: "gate", mode: "hold", failurePolicy: "Fail", ...settings });
  const manifest = await api.get(`/sources/${source}/gate-manifest`);
  return { source, manifest, remove: await applyGateManifest(cluster, manifest) };
}

/**
 * `startServe` with the gate's listener on, and one gate as from `installGate`. `stop` removes the gate too, and
 * `stopServer` leaves it. To come back at the same address, give `startServe` the same `args` and `dataDir`.
 */
export async function startGate(
  cluster: Cluster & { kubeconfig: string },
  settings: Parameters<typeof installGate>[2],
  options: Parameters<typeof startServe>[0] = {},
) {
  const args = ["--gate-port", String(await freePort()), ...(options.args ?? [])];
  const server = await startServe({ kubeconfig: cluster.kubeconfig, ...options, args });
  const gate = await installGate(cluster, server, settings).catch(async (error) => {
    await server.stop();
    throw error;
  });
  return {
    ...server,
    ...gate,
    args,
    stopServer: server.stop,
    async stop() {
      await gate.remove();
      return server.stop();
    },
  };
}
