import { linkTo, type Target } from "../cluster/connect";
import type { Manifest } from "../manifest/parse";
import { listOf } from "../plan/wording";
import { findSource } from "../store/sources";
import { announce } from "./announce";
import { startServer } from "./server";
import type { ServerSettings } from "./settings";
import { stopRequested } from "./signals";

export interface ServeOptions extends ServerSettings {
  targets: Target[];
  manifests?: Manifest[];
  namespace?: string;
  source: string;
}

/** `driftgate serve`. Resolves once it has been told to stop, and has. */
export async function runServe(options: ServeOptions): Promise<void> {
  const { targets, manifests, namespace, source, ...settings } = options;
  const clusters = targets.map(linkTo);
  const [cluster, ...others] = clusters;
  if (manifests && others.length > 0)
    throw new Error("--filename needs exactly one cluster. With several, give each source its `cluster`.");
  const names = listOf(clusters.map(({ name }) => name));
  console.log(
    `Using the ${others.length > 0 ? "clusters" : "cluster"} ${names}, and keeping state in ${settings.dataDir}`,
  );

  const server = await startServer({
    ...settings,
    clusters,
    async load(engines, store) {
      if (!manifests || !cluster) return;
      console.log(
        `Planning ${manifests.length} ${manifests.length === 1 ? "object" : "objects"} in the source ${source}`,
      );
      // These have no flags, so what was set through the API stays.
      const {
        rules = [],
        adopt = [],
        prune = false,
        mode = "apply",
        confine,
        serviceAccount,
      } = (await findSource(store, source)) ?? {};
      const fallback = namespace ?? cluster.defaultNamespace ?? "default";
      await engines.put(
        source,
        {
          type: "push",
          cluster: cluster.name,
          namespace: fallback,
          rules,
          adopt,
          prune,
          mode,
          confine,
          serviceAccount,
        },
        "driftgate serve",
        manifests,
      );
    },
  });
  announce(server);
  await stopRequested();
  await server.stop();
}
