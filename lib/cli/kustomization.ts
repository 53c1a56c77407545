import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { MAX_BYTES } from "../manifest/limits";
import { parseManifests, type Manifest } from "../manifest/parse";

const BUILDERS = [
  ["kustomize", "build"],
  ["kubectl", "kustomize"],
] as const;

/** The folder is the user's own, so it may reach whatever `kubectl -k` may. */
export async function buildKustomization(folder: string): Promise<Manifest[]> {
  for (const [program, verb] of BUILDERS) {
    const built = await promisify(execFile)(program, [verb, resolve(folder)], { maxBuffer: MAX_BYTES }).catch(
      (error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      },
    );
    if (!built) continue;
    const manifests = parseManifests(built.stdout, folder);
    if (manifests.length === 0) throw new Error(`There are no manifests in ${folder}.`);
    return manifests;
  }
  throw new Error("-k needs kustomize or kubectl, and neither is on the PATH.");
}
