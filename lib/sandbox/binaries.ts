import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { runProgram } from "./programs";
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

interface Archive {
  url: string;
  sha512: string;
}

const RELEASE = "envtest-v1.34.1";
const RELEASE_URL = `https://github.com/kubernetes-sigs/controller-tools/releases/download/${RELEASE}`;

// From envtest-releases.yaml in kubernetes-sigs/controller-tools.
const SHA512: Partial<Record<string, string>> = {
  "darwin-amd64":
    "d9e0464dc1708c36ab41147b5e364c8b8e201eafc14c299dcbe58ebeaa82c651b8e834647167a951ded8c6d08c616aadbae1673a54743f9c8fa15a278c78c0c0",
  "darwin-arm64":
    "43d7c10b74100d20044df7c73be03e26f8243a9cb7c1d3035e581ee7bb0c7ffcaf759b9e182186b5bb2f47d1608835414ca443181a02d9ecb6c9cf04b43e3809",
  "linux-amd64":
    "c5e7c237ae18a8c65d0df1214b864ecd19aa9ff4f1383dbd477c202546d778c0f74efe15750ec38f57d8de26ba17cd62f404446cdd3c975399a5d4589de35cdd",
  "linux-arm64":
    "bf13d2456183e66d084e28e1c9eed6a408fb77a06d8d1fd0461a7d9bc0c90b63d29ea67870b28f80d1f992acb026007d6f43987753c859c81d6a78bc1ca2c903",
};

/** The envtest release for this machine. A mirror changes where it comes from, and not the sum that it must have. */
function envtestArchive(mirror = RELEASE_URL): Archive {
  const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const sha512 = SHA512[platform];
  if (!sha512) throw new Error(`There is no envtest release for ${platform}`);
  return { url: `${mirror.replace(/\/$/, "")}/${RELEASE}-${platform}.tar.gz`, sha512 };
}

/** Puts the archive's programs into `prefix`/bin. Nothing is unpacked before its sum is checked. */
async function installEnvtest({ url, sha512 }: Archive, prefix: string, signal?: AbortSignal): Promise<void> {
  const bytes = await download(url, signal);
  const actual = createHash("sha512").update(bytes).digest("hex");
  if (actual !== sha512) throw new Error(`${url} has the wrong sha512: ${actual}, where ${sha512} was expected`);

  const [file, bin] = [join(prefix, "envtest.tar.gz"), join(prefix, "bin")];
  await mkdir(bin, { recursive: true });
  await writeFile(file, bytes);
  await runProgram("tar", ["-xzf", file, "-C", bin, "--strip-components=2"], { signal });
  await rm(file);
}

async function download(url: string, signal?: AbortSignal): Promise<Uint8Array> {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    // fetch says only "fetch failed" or "terminated", and keeps the reason one level down.
    const reason = ((cause as Error).cause ?? cause) as Error;
    throw new Error(`Could not download ${url}: ${reason.message}`, { cause });
  }
}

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
