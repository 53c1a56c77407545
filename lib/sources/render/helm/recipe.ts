import { basename, join } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { JsonObject } from "../../../manifest/json";
import { printJson } from "../../../manifest/json-text";
import { MAX_BYTES } from "../../../manifest/limits/limits";
import { ManifestError, type Manifest } from "../../../manifest/parse";
import { holdsCiphertext, refuseStandIn, whyNotContent } from "../../../manifest/stand-ins";
import { FetchError } from "../../../model/error";
import { inScratchFolder } from "../../program";
import type { Inputs } from "../inputs";
import type { Recipe, Rendered, RenderOptions } from "../recipe";
import { hide, secretsInFile, textsIn } from "../redact";
import { NO_REMOTES } from "../remotes";
import { ClusterView } from "./cluster-view";
import { contentsOf } from "./contents";
import { addChart } from "./dependencies";
import { counterparts, keyOfPlace, placesThatDiffer } from "./draws";
import { Lookups } from "./lookups";
import { renderRelease, type ChartSubject } from "./render-release";
import { isChartFault } from "./study";
import { prepareTemplating } from "./template";
import { traceValues } from "./value-trace";

const ALWAYS_READ = /^(charts\/[^/]+\/)*((Chart|values)\.yaml$|templates\/|crds\/)/;

export async function helmRecipe(inputs: Inputs, folder: string, options: RenderOptions): Promise<Recipe> {
  const { releaseName = options.name ?? "release", valuesFiles = [], values = {} } = options.helm ?? {};
  const { cluster, signal, helmFlags: flags = [] } = options;
  if (!cluster) throw new FetchError("A chart is rendered for a cluster, and none was given.");
  const namespace = options.namespace || "default";
  const chart = await addChart(inputs, folder, options.remotes ?? NO_REMOTES);
  const pathOf = (inChart: string): string => chart.files.get(inChart) ?? join(folder, inChart);
  const files = new Map<string, Buffer>();
  for (const [inChart, path] of chart.files) files.set(inChart, await inputs.add(path));
  const layers: [string, Buffer][] = [];
  for (const file of valuesFiles) {
    const bytes = await inputs.add(join(folder, file));
    refuseStandIn(bytes, join(folder, file));
    layers.push([file, bytes]);
  }
  const valueFiles = [files.get("values.yaml") ?? Buffer.of(), ...layers.map(([, bytes]) => bytes)];
  const subchartValues = [...files].filter(([path]) => path.endsWith("/values.yaml")).map(([, bytes]) => bytes);

  const render = (): Promise<Rendered> =>
    inScratchFolder(async (scratch) => {
      const texts = [...(await textsOf(inputs)), ["", printJson(values)] as const];
      const filesThatMention = (pattern: RegExp): string[] =>
        texts.filter(([, text]) => pattern.test(text)).map(([path]) => path);
      const redact = (text: string): string =>
        hide(text.replaceAll(`${scratch}/`, ""), [...textsIn(values), ...valueFiles.flatMap(secretsInFile)]);
      const view = new ClusterView(cluster, namespace, options.storageNamespace);
      const job = { releaseName, files, flags, view, pathOf, signal, redact };
      const given: [string, Buffer | string][] = [...layers, ["inline", printJson(values)]];
      const subject: ChartSubject = {
        templating: await prepareTemplating(scratch, { ...job, values: given }),
        view,
        releaseName,
        values: printJson([valueFiles.map(String), values, ...flags]),
        hasSealedValues: [...valueFiles, ...subchartValues, printJson(values)].map(String).some(holdsCiphertext),
        readsClock: filesThatMention(/\{\{[^{}]{0,500}\bnow\b/).length > 0,
        filesThatMention,
        held: cluster.held,
      };
      await refuseStandInFiles(subject, files, pathOf);
      const rendered = await renderRelease(subject);
      const contents = options.isRelease && (await contentsOf(subject, { files, values: given, folder }, rendered));
      const release = contents ? { name: releaseName, namespace, contents } : undefined;
      const trace = options.tracesValues ? await traceValues(subject, values as JsonObject, rendered) : undefined;
      return { manifests: rendered.manifests, release, trace, stillHolds: view.recheck() };
    });
  return { parameters: { releaseName, namespace, valuesFiles, values, ...(flags.length > 0 && { flags }) }, render };
}

/** Each of the inputs as text, with packed charts unpacked, to search. */
async function textsOf({ files }: Inputs): Promise<(readonly [path: string, text: string])[]> {
  const texts: [string, string][] = [];
  let room = MAX_BYTES;
  for (const [path, bytes] of files) {
    const isPacked = /(^|\/)charts\/[^/]+\.tgz$/.test(path);
    if (isPacked) refuseStandIn(bytes, path);
    const unpacked = isPacked
      ? await promisify(gunzip)(bytes, { maxOutputLength: Math.max(room, 1) }).catch(() => {
          throw new FetchError(`${path} is damaged, or unpacks to more than the limit of 128 MiB.`);
        })
      : bytes;
    room -= unpacked.length;
    texts.push([path, unpacked.toString("latin1")]);
  }
  return texts;
}

/**
 * Throws if the chart reads a Git LFS pointer or a git-crypt file. One that only lies in its folder, such as a picture
 * for its README, does no harm.
 */
async function refuseStandInFiles(
  { templating, view, filesThatMention }: ChartSubject,
  files: ReadonlyMap<string, Buffer>,
  pathOf: (inChart: string) => string,
): Promise<void> {
  const standIns = [...files].flatMap(([inChart, bytes]) => {
    const why = whyNotContent(bytes);
    return why === null ? [] : [{ inChart, error: new ManifestError(why, pathOf(inChart)) }];
  });
  if (standIns.length === 0) return;
  for (const { inChart, error } of standIns) {
    const named = new RegExp(`["/]${basename(inChart).replace(/[^\w-]/g, "\\$&")}"`);
    const isNamed = filesThatMention(named).some((file) => /(^|\/)templates\//.test(file));
    if (isNamed || ALWAYS_READ.test(inChart)) throw error;
  }

  const render = (changed: typeof standIns): Promise<Manifest[] | null> =>
    templating
      .render({
        revision: null,
        lookUp: new Lookups(view, () => ({ kind: "missing" })).lookUp,
        files: new Map(changed.map(({ inChart }) => [inChart, "other"])),
      })
      .catch((error: unknown) => (isChartFault(error) ? null : Promise.reject(error as Error)));
  const first = await render([]);
  const drawn = new Set([...differences(first, await render([])), ...differences(first, await render([]))]);
  const matter = async (changed: typeof standIns): Promise<boolean> =>
    differences(first, await render(changed)).some((place) => !drawn.has(place));
  if (!(await matter(standIns))) return;
  for (const standIn of standIns) if (await matter([standIn])) throw standIn.error;
}

function differences(rendering: Manifest[] | null, other: Manifest[] | null): string[] {
  if (!rendering || !other || rendering.length !== other.length) return rendering === other ? [] : ["all"];
  const others = counterparts(rendering, other);
  return rendering.flatMap(({ object }, index) => {
    const theirs = others[index]?.object;
    return (theirs ? placesThatDiffer(object, theirs) : [[]]).map((at) => keyOfPlace([index, ...at]));
  });
}
