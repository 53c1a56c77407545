import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { errorsOf } from "../api/input";
import { MIB } from "../manifest/limits/limits";
import { decodeText } from "../manifest/parse";
import { readSettingsText } from "../manifest/settings-text";
import { remoteOf } from "../model/records";
import { configSchema, type Config } from "./schema";

const MAX_BYTES = MIB;
const MAX_ERRORS_SHOWN = 20;

/** Fails with one line for each fault, as `FILE:LINE: KEY: MESSAGE`. */
export async function loadConfig(file: string): Promise<Config> {
  const stats = await stat(file).catch((cause: unknown) => {
    throw new Error(`The configuration cannot be read: ${(cause as Error).message}`, { cause });
  });
  if (!stats.isFile()) throw new Error(`The configuration must be a file, and ${file} is not.`);
  if (stats.size > MAX_BYTES) throw new Error(`${file} is larger than the limit of ${MAX_BYTES / MIB} MiB.`);

  const read = readSettingsText(decodeText(await readFile(file), file));
  if (read.kind === "unreadable") throw new Error(`${file}:${read.error.line ?? 1}: ${read.error.message}`);
  const parsed = configSchema.safeParse(read.value ?? {});
  if (parsed.success) return withAbsolutePaths(parsed.data, dirname(file));

  const faults = parsed.error.issues
    .flatMap(errorsOf)
    .map(({ path, message }) => ({ line: read.lineOf(path as (string | number)[]), path, message }))
    .sort((a, b) => a.line - b.line);
  const lines = faults
    .slice(0, MAX_ERRORS_SHOWN)
    .map(({ line, path, message }) => [`${file}:${line}`, z.core.toDotPath(path), message].filter(Boolean).join(": "));
  if (faults.length > lines.length) lines.push(`and ${faults.length - lines.length} more`);
  throw new Error(lines.join("\n"));
}

/** Paths in the file start from its folder, so that it means the same wherever Driftgate is started. */
function withAbsolutePaths(config: Config, folder: string): Config {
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
      // Beside a `url`, a `path` is one inside what that names.
      if ("url" in source) return remoteOf(source.url) ? source : { ...source, url: absolute(source.url) };
      return "path" in source ? { ...source, path: absolute(source.path) } : source;
    }),
  };
}
