import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { printJson } from "../manifest/json-text";
import { decodeText, type Manifest } from "../manifest/parse";
import { addChart, textOf, type Chart } from "./chart";
import type { Inputs } from "./inputs";
import { manifestsOf } from "./parse";
import { findProgram, inScratchFolder, run } from "./program";
import { RENDER_SECONDS, type Capabilities, type Recipe, type RenderOptions } from "./recipe";
import { hide, secretsInFile, textsIn } from "./redact";

const SOURCE = "# Source: ";

export async function helmRecipe(inputs: Inputs, folder: string, options: RenderOptions): Promise<Recipe> {
  const { releaseName = options.name ?? "release", valuesFiles = [], values = {} } = options.helm ?? {};
  const namespace = options.namespace || "default";
  const chart = await addChart(inputs, folder);
  const layers: Buffer[] = [];
  for (const file of valuesFiles) layers.push(await inputs.add(join(folder, file)));
  const capabilities = await options.capabilities?.();

  function redact(text: string, scratch: string): string {
    const files = [...layers, inputs.files.get(join(folder, "values.yaml")) ?? Buffer.of()];
    return hide(text.replaceAll(`${scratch}/`, ""), [...textsIn(values), ...files.flatMap(secretsInFile)]);
  }

  async function render(scratch: string): Promise<Manifest[]> {
    async function write(path: string, bytes: Buffer | string): Promise<string> {
      await mkdir(dirname(join(scratch, path)), { recursive: true });
      await writeFile(join(scratch, path), bytes);
      return path;
    }
    const program = findProgram("helm");
    for (const [inChart, path] of chart.files) await write(join("chart", inChart), await inputs.add(path));
    // A values schema may refer to any URL or file, which Helm would then read.
    const args = ["template", "--include-crds", "--skip-schema-validation", `--namespace=${namespace}`];
    for (const [index, bytes] of [...layers, printJson(values)].entries()) {
      const name = (valuesFiles[index] ?? "inline").replace(/[^\w.-]/g, "_").slice(-100);
      args.push(`--values=${await write(`values/${index + 1}-${name}`, bytes)}`);
    }
    if (capabilities)
      args.push(
        `--kube-version=${capabilities.version}`,
        ...capabilities.apiVersions.map((one) => `--api-versions=${one}`),
      );
    const printed = await run(program, [...args, "--", releaseName, "./chart"], {
      cwd: scratch,
      env: { HOME: scratch },
      seconds: RENDER_SECONDS,
      signal: options.signal,
      redact: (text) => redact(text, scratch),
    });
    return located(decodeText(printed, "Helm's output"), chart, folder);
  }

  const asked = capabilities && askedOf(capabilities, await textOf(inputs));
  return { parameters: { releaseName, namespace, valuesFiles, values, asked }, render: () => inScratchFolder(render) };
}

/** The capabilities that a chart names. Were all of them its inputs, any new CRD would draw its random passwords again. */
function askedOf({ version, apiVersions }: Capabilities, texts: string[]): Partial<Capabilities> {
  // A library's helper may do the asking, for a name that another template or a value gives it.
  const asking = texts.some((text) => text.includes("Capabilities")) ? texts : [];
  return {
    version: asking.some((text) => text.includes("KubeVersion")) ? version : undefined,
    apiVersions: apiVersions.filter((one) => asking.some((text) => text.includes(`"${one}"`))).sort(),
  };
}

/** Helm heads what each template yields with a comment that names it. */
async function located(output: string, { files }: Chart, folder: string): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for (const part of output.split(new RegExp(`^---\\n(?=${SOURCE})`, "m"))) {
    const named = part.startsWith(SOURCE) ? part.slice(SOURCE.length, part.indexOf("\n")) : "";
    const inChart = files.has(named) ? named : named.slice(named.indexOf("/") + 1);
    for (const manifest of await manifestsOf(part, files.get(inChart) ?? join(folder, inChart)))
      manifests.push(manifest);
  }
  return manifests;
}
