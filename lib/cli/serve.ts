import { connectCluster, type Target } from "../cluster/connect";
import type { Manifest } from "../manifest/parse";
import { findSource } from "../store/sources";
import { announce } from "./announce";
import { startServer } from "./server";
import type { ServerSettings } from "./settings";
import { stopRequested } from "./signals";

export interface ServeOptions extends ServerSettings {
  target: Target;
  manifests?: Manifest[];
  namespace?: string;
  source: string;
}

/** `driftgate serve`. Resolves once it has been told to stop, and has. */
export async function runServe(options: ServeOptions): Promise<void> {
  const { target, manifests, namespace, source, ...settings } = options;
  const cluster = connectCluster(target);
  console.log(`Using the cluster ${cluster.name}, and keeping state in ${settings.dataDir}`);

  const server = await startServer({
    ...settings,
    cluster,
    async load(sources, store) {
      if (!manifests) return;
      console.log(
        `Planning ${manifests.length} ${manifests.length === 1 ? "object" : "objects"} in the source ${source}`,
      );
      // These have no flags, so what was set through the API stays.
      const { rules = [], adopt = [], prune = false, mode = "apply" } = (await findSource(store, source)) ?? {};
      const fallback = namespace ?? cluster.defaultNamespace ?? "default";
      await sources.put(
        source,
        { type: "push", namespace: fallback, rules, adopt, prune, mode },
        "driftgate serve",
        manifests,
      );
    },
  });
  announce(server);
  await stopRequested();
  await server.stop();
}
