import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { runProgram } from "./run-program";

export function findConda(path = ""): string | undefined {
  const folders = path.split(delimiter).filter(Boolean);
  return ["micromamba", "mamba", "conda"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
}

/** Puts the programs into `prefix`/bin, from conda-forge alone, whatever channels the user has configured. */
export async function installFromConda(
  conda: string,
  prefix: string,
  packages: string[],
  signal?: AbortSignal,
): Promise<void> {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await runProgram(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages], { signal });
}
