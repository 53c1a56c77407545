import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";

/** The names of those programs that are not in `bin`, as a list for a message. */
export function missingFrom(bin: string, programs: string[]): string {
  return programs.filter((name) => !existsSync(join(bin, name))).join(", ");
}

/** Installs beside `prefix` and renames, so that it appears whole or not at all. */
export async function installWhole(
  prefix: string,
  programs: string[],
  install: (staged: string) => Promise<void>,
): Promise<void> {
  await mkdir(dirname(prefix), { recursive: true });
  const staging = await mkdtemp(`${prefix}.partial-`);
  const staged = join(staging, "prefix");
  try {
    await install(staged);
    const missing = missingFrom(join(staged, "bin"), programs);
    if (missing) throw new Error(`The installed release lacks ${missing}`);
    await rename(staged, prefix).catch((error: unknown) => {
      // Another process may have finished the same install first.
      if (missingFrom(join(prefix, "bin"), programs)) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true, maxRetries: 5 });
  }
}
