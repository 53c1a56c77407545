import { readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { errorsOf } from "../api/input";
import { MIB } from "../api/operations";
import { decodeText } from "../manifest/parse";
import { readSettingsText } from "../manifest/settings-text";
import { withAbsolutePaths } from "./paths";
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
