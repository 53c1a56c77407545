import { rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { findConda, installFromConda } from "./conda";
import { envtestArchive, installEnvtest, type Archive } from "./envtest";
import { installWhole, missingFrom } from "./install";
import { cacheFolder } from "./user-folders";

interface BinariesOptions {
  env: NodeJS.ProcessEnv;
  say: (line: string) => void;
  signal?: AbortSignal;
  /** What to download instead of the pinned envtest release. */
  archive?: Archive;
}

const PACKAGES = ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd"];
const REQUIRED = ["etcd", "kube-apiserver", "kubectl"];

/** The folder that holds etcd, kube-apiserver, kubectl and perhaps kube-controller-manager, installed if need be. */
export async function findBinaries({ env, say, signal, archive }: BinariesOptions): Promise<string> {
  if (env.KUBEBUILDER_ASSETS) {
    const missing = missingFrom(env.KUBEBUILDER_ASSETS, REQUIRED);
    if (missing) throw new Error(`KUBEBUILDER_ASSETS names ${env.KUBEBUILDER_ASSETS}, which lacks ${missing}.`);
    return resolve(env.KUBEBUILDER_ASSETS);
  }

  const prefix = resolve(cacheFolder(env), "kubernetes-1.34");
  const bin = join(prefix, "bin");
  if (!missingFrom(bin, REQUIRED)) return bin;
  await rm(prefix, { recursive: true, force: true });

  const conda = findConda(env.PATH);
  if (conda) {
    say(`Installing etcd and Kubernetes from conda-forge with ${basename(conda)}, once, into ${prefix}`);
    try {
      await installWhole(prefix, REQUIRED, (staged) => installFromConda(conda, staged, PACKAGES, signal));
      return bin;
    } catch (error) {
      signal?.throwIfAborted();
      // conda-forge does not build these for every platform.
      say((error as Error).message);
    }
  }

  try {
    const release = archive ?? envtestArchive(env.DRIFTGATE_ENVTEST_MIRROR);
    say(`Downloading etcd and Kubernetes from ${release.url}, once, into ${prefix}`);
    await installWhole(prefix, REQUIRED, (staged) => installEnvtest(release, staged, signal));
    return bin;
  } catch (cause) {
    const remedy = `Try again, or set KUBEBUILDER_ASSETS to a folder that holds ${REQUIRED.join(", ")}.`;
    throw new Error(`${(cause as Error).message}\n${remedy}`, { cause });
  }
}
