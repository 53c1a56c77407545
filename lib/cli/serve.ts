import { adminTokenFile } from "../auth/admin-token";
import { linkTo, type Target } from "../cluster/connect";
import { checkServed } from "../config/references";
import type { ServerSettings } from "../config/schema";
import type { Manifest } from "../manifest/parse";
import { isPushed } from "../model/source-types";
import { startServer } from "../server/server";
import { findSource } from "../store/sources";
import { captureConsole, createLog } from "../upkeep/log";
import { announce, stopRequested } from "./terminal";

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
  checkServed(settings.config, clusters);
  const [cluster, ...others] = clusters;
  if (manifests && others.length > 0)
    throw new Error("--filename needs exactly one cluster. With several, give each source its `cluster`.");
  const log = createLog(settings.logLevel);
  captureConsole(log);
  const databaseUrl = process.env.DRIFTGATE_DATABASE_URL || undefined;
  const database = databaseUrl === undefined ? "SQLite" : "PostgreSQL";
  log.info({ clusters: clusters.map(({ name }) => name), database, dataDir: settings.dataDir }, "Starting");

  const told = stopRequested();
  const starting = startServer({
    ...settings,
    log,
    clusters,
    databaseUrl,
    async load(engines, store) {
      if (!manifests || !cluster) return;
      log.info({ source, objects: manifests.length }, "Planning");
      const stored = await findSource(store, source);
      if (stored && !isPushed(stored))
        throw new Error(`${source} is a ${stored.type} source. Give --source another name for these files.`);
      // These have no flags, so what was set through the API stays.
      const { rules = [], adopt = [], prune = false, mode = "apply", confine, serviceAccount } = stored ?? {};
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
  // Nothing is written to a cluster before the server is ready, so until then there is nothing to wait for.
  const server = await Promise.race([starting, told]);
  if (!server) return;
  // A log is kept, and read by many, so only a terminal is shown the token.
  if (process.stdout.isTTY) announce(server);
  const token = settings.adminToken ? "DRIFTGATE_ADMIN_TOKEN" : adminTokenFile(settings.dataDir);
  log.info({ signIn: `${server.url}/sign-in`, tokenIn: token }, "Ready");
  await told;
  log.info("Stopping");
  await server.stop();
  log.info("Stopped");
}
