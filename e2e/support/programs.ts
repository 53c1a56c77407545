import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { findConda, installFromConda, installWhole, missingFrom } from "../../lib/sandbox/binaries";
import { cacheFolder } from "../../lib/sandbox/user-folders";

const DEBIAN_POSTGRESQL = "/usr/lib/postgresql";
const PATH = process.env.PATH.split(delimiter);

/** The first of `folders` that holds all the programs. Failing that, conda-forge's are installed at `prefix`. */
async function folderWith(programs: string[], folders: string[], packages: string[], prefix: string) {
  const bin = join(prefix, "bin");
  const found = [bin, ...folders].find((folder) => !missingFrom(folder, programs));
  if (found) return found;
  const conda = findConda(process.env.PATH);
  if (!conda) throw new Error(`The tests need ${programs.join(" and ")} in one folder on the PATH, or micromamba.`);
  await installWhole(prefix, programs, (staged) => installFromConda(conda, staged, packages));
  return bin;
}

/** The folder that holds `helm` and `kustomize`. */
export function renderersFolder() {
  const prefix = join(cacheFolder(process.env), "renderers");
  return folderWith(["helm", "kustomize"], PATH, ["kubernetes-helm=4.2.0", "kustomize"], prefix);
}

/** The folder that holds Helm 3. */
export function helm3Folder() {
  return folderWith(["helm"], [], ["kubernetes-helm=3.19.0"], join(cacheFolder(process.env), "helm-3"));
}

/** The folder that holds `gitea`. */
export function giteaFolder() {
  return folderWith(["gitea"], PATH, ["gitea=1.25.5"], join(cacheFolder(process.env), "gitea"));
}

/** The PATH, with `helm` and `kustomize` on it. */
export async function pathWithRenderers() {
  return [await renderersFolder(), ...PATH].join(delimiter);
}

/** The folder that holds PostgreSQL's programs. */
export function postgresFolder() {
  const debian = existsSync(DEBIAN_POSTGRESQL) ? readdirSync(DEBIAN_POSTGRESQL) : [];
  // PostgreSQL refuses to run as root, and the user that runs it instead cannot enter root's home.
  const cache = cacheFolder(process.getuid() === 0 ? { XDG_CACHE_HOME: "/var/cache" } : process.env);
  const folders = [...PATH, ...debian.map((version) => join(DEBIAN_POSTGRESQL, version, "bin"))];
  return folderWith(
    ["initdb", "postgres", "pg_dump", "pg_restore", "psql"],
    folders,
    ["postgresql"],
    join(cache, "postgresql"),
  );
}

/** The folder that holds `flux`. */
export function fluxFolder() {
  return folderWith(["flux"], [], ["flux=2.8.8"], join(cacheFolder(process.env), "flux"));
}
