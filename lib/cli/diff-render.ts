import { existsSync, realpathSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { Cluster } from "../cluster/cluster";
import { FREE_ACCESS } from "../config/fetch-access";
import type { Manifest } from "../manifest/parse";
import type { Renderer } from "../model/records";
import { Fetcher } from "../sources/remotes/fetcher";
import type { RenderOptions } from "../sources/render/recipe";
import { renderFolder } from "../sources/render/render";
import { readInput, type InputFlags } from "./manifest-input";
import { say } from "./terminal";

export interface RenderFlags extends InputFlags {
  renderer?: Renderer;
  chart?: string;
  repo?: string;
  chartVersion?: string;
  release?: string;
  values?: string[];
  set?: string[];
  setString?: string[];
}

export interface Wanted {
  manifests: Manifest[];
  /** If they are a chart's. */
  release?: string;
}

/** What `diff` compares: manifests as kubectl reads them, or a folder or published chart as a source would render it. */
export async function readWanted(flags: RenderFlags, cluster: Cluster, namespace: string): Promise<Wanted> {
  const { chart: name, repo: url, chartVersion: version } = flags;
  if ((name ?? url ?? version) === undefined) return readLocal(flags, cluster, namespace);
  if (name === undefined || url === undefined) throw new Error("A published chart needs both --chart and --repo.");
  const fetcher = new Fetcher(FREE_ACCESS);
  return fetcher
    .visit({}, async (remotes) => {
      const found = await remotes.chart({ url, name, version });
      say(`Fetched ${name} ${found.version}`);
      return readLocal({ release: name, ...flags, filename: [(await found.open()).root] }, cluster, namespace);
    })
    .finally(() => fetcher.close());
}

async function readLocal(flags: RenderFlags, cluster: Cluster, namespace: string): Promise<Wanted> {
  const [folder, ...more] = flags.filename ?? [];
  const only = more.length === 0 ? folder : undefined;
  const renderer = flags.renderer ?? (only !== undefined && existsSync(join(only, "Chart.yaml")) ? "helm" : undefined);
  if (renderer !== "helm" && (flags.release ?? flags.values ?? flags.set ?? flags.setString))
    throw new Error("--release, --values and --set are for a chart. Name its folder with -f.");

  const access: RenderOptions["cluster"] = {
    name: cluster.name,
    get: (path, accept) => cluster.get(path, accept),
    reaches: () => true,
    held: () => Promise.resolve([]),
  };
  if (renderer === undefined) return { manifests: await readInput(flags, access) };
  if (only === undefined) throw new Error("--renderer needs one folder after -f.");
  const options = { renderer, namespace, cluster: access };
  if (renderer !== "helm") return { manifests: await renderFolder(only, options) };
  const release = flags.release ?? basename(realPathOf(only));
  say(`Rendering the release ${release} in the namespace ${namespace}`);
  return { manifests: await renderFolder(only, { ...options, ...helmOptionsOf(flags, only, release) }), release };
}

function helmOptionsOf(
  { values = [], set = [], setString = [] }: RenderFlags,
  chart: string,
  releaseName: string,
): Pick<RenderOptions, "helm" | "helmFlags"> {
  return {
    helm: { releaseName, valuesFiles: values.map((file) => relative(realPathOf(chart), realPathOf(file))) },
    helmFlags: [...set.map((pair) => `--set=${pair}`), ...setString.map((pair) => `--set-string=${pair}`)],
  };
}

function realPathOf(path: string): string {
  if (!existsSync(path)) throw new Error(`There is no file or folder at ${path}.`);
  return realpathSync(path);
}
