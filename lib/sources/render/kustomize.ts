import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, listAt, objectOf, omit, textAt, type Json, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { decodeText, type Manifest } from "../../manifest/parse";
import { withoutProvenance } from "../../manifest/provenance";
import { foldStringData, scrub } from "../../manifest/secret";
import { refuseStandIn } from "../../manifest/stand-ins";
import { findProgram, inScratchFolder, run } from "../program";
import { documentsOf, manifestsOf, type Inputs } from "./inputs";
import { addKustomization, printDocuments } from "./kustomization";
import { withProvenanceOf } from "./patched";
import { RENDER_SECONDS, type Recipe, type Rendered, type RenderOptions } from "./recipe";
import { FETCHED } from "./remote-reference";
import { hide, secretsInFile, textsIn } from "./redact";

const ORIGIN = "config.kubernetes.io/origin";
/** From version 5.8, Kustomize leaves the namespace of an object with this mark to its chart. */
const FROM_CHART = "internal.config.kubernetes.io/helm-generated";

export async function kustomizeRecipe(inputs: Inputs, folder: string, options: RenderOptions): Promise<Recipe> {
  const { file, content, checked, charts } = await addKustomization(inputs, folder, options);
  for (const [path, bytes] of inputs.files) refuseStandIn(bytes, path);
  const asked = listAt(content, "buildMetadata");
  const wantsOrigins = asked.includes("originAnnotations");

  function secrets(): string[] {
    return [...inputs.files].flatMap(([path, bytes]) =>
      /\.(ya?ml|json)$|Kustomization$/.test(path) ? secretsInFile(bytes) : textsIn(bytes.toString()),
    );
  }

  async function render(copy: string): Promise<Rendered> {
    const program = findProgram("kustomize", "kubectl");
    await inputs.copyTo(copy);
    const written = new Map(checked);
    const edit = (path: string, key: string, more: Json[]): void => {
      const [before] = written.get(path) ?? [];
      written.set(path, [{ ...(before as JsonObject), [key]: [...listAt(before, key), ...more] }]);
    };
    if (!wantsOrigins) edit(file, "buildMetadata", ["originAnnotations"]);

    const templated = new Map<string, Manifest>();
    const rechecks: (() => Promise<boolean>)[] = [];
    for (const [index, chart] of charts.entries()) {
      const { manifests, stillHolds } = await chart.recipe.render();
      if (stillHolds) rechecks.push(stillHolds);
      const output = join(FETCHED, `chart ${index}`);
      await mkdir(join(copy, output), { recursive: true });
      for (const [at, manifest] of manifests.entries()) {
        const path = join(output, `${at}.yaml`);
        templated.set(path, manifest);
        await writeFile(join(copy, path), printJson(markedAsCharts(manifest.object)), { flag: "wx" });
        edit(chart.file, "resources", [relative(dirname(chart.file), path)]);
      }
    }
    // Kustomize reads what was checked, and not the text, in which its YAML parser might find something else.
    for (const [path, documents] of written) await writeFile(join(copy, path), printDocuments(documents));

    // As under Flux, a file may lie anywhere in the repository. `addKustomization` has checked every path.
    const args = [basename(program) === "kubectl" ? "kustomize" : "build", "--load-restrictor=LoadRestrictionsNone"];
    const fromCharts = [...templated.values()].map(({ object }) => object);
    const printed = await run(program, [...args, "."], {
      cwd: join(copy, folder),
      env: {},
      seconds: RENDER_SECONDS,
      signal: options.signal,
      redact: (text) => scrub(hide(text.replaceAll(`${copy}/`, "").replaceAll(copy, "."), secrets()), fromCharts),
    });

    function located({ object: built, origin }: Manifest): Manifest {
      const [from] = documentsOf(Buffer.from(textAt(built, "metadata", "annotations", ORIGIN) ?? ""), ORIGIN);
      const path = textAt(from, "path") ?? textAt(from, "configuredIn");
      const object = withoutMarks(built, wantsOrigins ? [FROM_CHART] : [FROM_CHART, ORIGIN]);
      const own = path === undefined ? file : join(folder, path);
      const before = templated.get(own);
      return before
        ? { object: withProvenanceOf(before.object, foldStringData(object)), origin: before.origin }
        : { object, origin: { ...origin, file: own } };
    }
    const name = "Kustomize's output";
    const manifests = (await manifestsOf(decodeText(printed, name), name)).map(located);
    return { manifests, ...(rechecks.length > 0 && { stillHolds: allHold(rechecks) }) };
  }

  const parameters = charts.length > 0 ? charts.map(({ recipe }) => recipe.parameters) : null;
  return { parameters, render: () => inScratchFolder(render) };
}

function allHold(rechecks: (() => Promise<boolean>)[]): () => Promise<boolean> {
  return async () => (await Promise.all(rechecks.map((recheck) => recheck()))).every(Boolean);
}

function markedAsCharts(object: KubeObject): KubeObject {
  const annotations = objectOf([...entriesAt(object, "metadata", "annotations"), [FROM_CHART, "true"]]);
  return { ...withoutProvenance(object), metadata: { ...object.metadata, annotations } };
}

function withoutMarks(object: KubeObject, marks: string[]): KubeObject {
  const rest = entriesAt(object, "metadata", "annotations").filter(([key]) => !marks.includes(key));
  const metadata = {
    ...omit(object.metadata, ["annotations"]),
    ...(rest.length > 0 && { annotations: objectOf(rest) }),
  };
  return { ...object, metadata: { ...metadata, name: object.metadata.name } };
}
