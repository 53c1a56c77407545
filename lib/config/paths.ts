import { resolve } from "node:path";
import { remoteOf } from "../api/contract";
import type { Config } from "./schema";

/** Paths in the file start from its folder, so that it means the same wherever Driftgate is started. */
export function withAbsolutePaths(config: Config, folder: string): Config {
  const absolute = (path: string): string => resolve(folder, path);

  /** Finds each `{file: PATH}` that stands for a secret. */
  function withSecretFiles<Value>(value: Value): Value {
    if (Array.isArray(value)) return value.map(withSecretFiles) as Value;
    if (typeof value !== "object" || value === null) return value;
    if ("file" in value && typeof value.file === "string") return { ...value, file: absolute(value.file) };
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withSecretFiles(each)])) as Value;
  }

  // These two hold users' own data, in which `file` may mean anything.
  const { sources, rules, ...rest } = config;
  return {
    ...withSecretFiles(rest),
    rules,
    dataDir: config.dataDir && absolute(config.dataDir),
    gateCertDir: config.gateCertDir && absolute(config.gateCertDir),
    roots: config.roots.map(absolute),
    clusters: config.clusters.map((each) => ({ ...each, kubeconfig: each.kubeconfig && absolute(each.kubeconfig) })),
    sources: sources.map((source) => {
      if (source.type === "directory") return { ...source, path: absolute(source.path) };
      return source.type === "git" && !remoteOf(source.url) ? { ...source, url: absolute(source.url) } : source;
    }),
  };
}
