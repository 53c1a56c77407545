import { join } from "node:path";
import { refuseStandIn } from "../../manifest/absent-content";
import { printJson } from "../../manifest/json-text";
import { holdsCiphertext } from "../../manifest/sops";
import { FetchError } from "../error";
import type { Inputs } from "../inputs";
import { inScratchFolder } from "../program";
import type { Recipe, Rendered, RenderOptions } from "../recipe";
import { hide, secretsInFile, textsIn } from "../redact";
import { addChart, textsOf } from "./chart";
import { ClusterView } from "./cluster-view";
import { renderRelease, type ChartSubject } from "./render-release";
import { refuseStandInFiles } from "./stand-in-files";
import { prepareTemplating } from "./template";

export async function helmRecipe(inputs: Inputs, folder: string, options: RenderOptions): Promise<Recipe> {
  const { releaseName = options.name ?? "release", valuesFiles = [], values = {} } = options.helm ?? {};
  const { cluster, signal } = options;
  if (!cluster) throw new FetchError("A chart is rendered for a cluster, and none was given.");
  const namespace = options.namespace || "default";
  const chart = await addChart(inputs, folder);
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

  const render = (): Promise<Rendered> =>
    inScratchFolder(async (scratch) => {
      const texts = [...(await textsOf(inputs)), ["", printJson(values)] as const];
      const filesThatMention = (pattern: RegExp): string[] =>
        texts.filter(([, text]) => pattern.test(text)).map(([path]) => path);
      const redact = (text: string): string =>
        hide(text.replaceAll(`${scratch}/`, ""), [...textsIn(values), ...valueFiles.flatMap(secretsInFile)]);
      const view = new ClusterView(cluster, namespace);
      const job = { releaseName, files, view, pathOf, signal, redact };
      const subject: ChartSubject = {
        templating: await prepareTemplating(scratch, { ...job, values: [...layers, ["inline", printJson(values)]] }),
        view,
        releaseName,
        values: printJson([valueFiles.map(String), values]),
        hasSealedValues: [...valueFiles.map(String), printJson(values)].some(holdsCiphertext),
        readsClock: filesThatMention(/\{\{[^{}]{0,500}\bnow\b/).length > 0,
        filesThatMention,
        held: cluster.held,
      };
      await refuseStandInFiles(subject, files, pathOf);
      return { manifests: await renderRelease(subject), stillHolds: view.recheck() };
    });
  return { parameters: { releaseName, namespace, valuesFiles, values }, render };
}
