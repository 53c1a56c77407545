import { resolve } from "node:path";
import type { Config } from "./schema";

/** Paths in the file start from its folder, so that it means the same wherever Driftgate is started. */
export function withAbsolutePaths(config: Config, folder: string): Config {
  const absolute = (path: string | undefined): string | undefined => path && resolve(folder, path);
  const { oidc } = config;
  return {
    ...config,
    oidc:
      oidc?.clientSecret && "file" in oidc.clientSecret
        ? { ...oidc, clientSecret: { file: resolve(folder, oidc.clientSecret.file) } }
        : oidc,
    dataDir: absolute(config.dataDir),
    clusters: config.clusters.map((cluster) => ({ ...cluster, kubeconfig: absolute(cluster.kubeconfig) })),
  };
}
