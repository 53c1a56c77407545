import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseManifests, type Manifest } from "../manifest/parse";
import { namespaceNamed } from "./deployed";
import type { Kubectl } from "./programs";

/** The source, and the namespace, of the release that has a migration hook. */
export const BILLING = "billing";

const INSTALLED = join("migration", "installed.yaml");
const DESIRED = join("migration", "desired.yaml");

export async function installMigration(examples: string, kubectl: Kubectl): Promise<void> {
  const manifests = await readFile(join(examples, INSTALLED), "utf8");
  await kubectl(["apply", "--filename=-"], `---\n${namespaceNamed(BILLING)}---\n${manifests}`);
}

/** The revision that is running, to roll back to, and then the one to review. */
export function readMigration(examples: string): Promise<Manifest[][]> {
  return Promise.all(
    [INSTALLED, DESIRED].map(async (file) => parseManifests(await readFile(join(examples, file), "utf8"), file)),
  );
}
