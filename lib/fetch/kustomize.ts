import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { refuseStandIn } from "../manifest/absent-content";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, listAt, objectOf, omit, textAt } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { decodeText, type Manifest } from "../manifest/parse";
import type { Inputs } from "./inputs";
import { addKustomization } from "./kustomization";
import { documentsOf, manifestsOf } from "./parse";
import { findProgram, inScratchFolder, run } from "./program";
import { RENDER_SECONDS, type Recipe, type RenderOptions } from "./recipe";
import { hide, secretsInFile, textsIn } from "./redact";

const ORIGIN = "config.kubernetes.io/origin";

export async function kustomizeRecipe(inputs: Inputs, folder: string, { signal }: RenderOptions): Promise<Recipe> {
  const { file, content } = await addKustomization(inputs, folder);
  for (const [path, bytes] of inputs.files) refuseStandIn(bytes, path);
  const asked = listAt(content, "buildMetadata");
  const wantsOrigins = asked.includes("originAnnotations");

  function located({ object, origin }: Manifest): Manifest {
    const [from] = documentsOf(Buffer.from(textAt(object, "metadata", "annotations", ORIGIN) ?? ""), ORIGIN);
    const path = textAt(from, "path") ?? textAt(from, "configuredIn");
    return {
      object: wantsOrigins ? object : withoutOrigin(object),
      origin: { ...origin, file: path === undefined ? file : join(folder, path) },
    };
  }

  function secrets(): string[] {
    return [...inputs.files].flatMap(([path, bytes]) =>
      /\.(ya?ml|json)$|Kustomization$/.test(path) ? secretsInFile(bytes) : textsIn(bytes.toString()),
    );
  }

  return {
    parameters: null,
    render: () =>
      inScratchFolder(async (copy) => {
        const program = findProgram("kustomize", "kubectl");
        await inputs.copyTo(copy);
        if (!wantsOrigins)
          await writeFile(join(copy, file), printJson({ ...content, buildMetadata: [...asked, "originAnnotations"] }));
        const printed = await run(program, [basename(program) === "kubectl" ? "kustomize" : "build", "."], {
          cwd: join(copy, folder),
          env: {},
          seconds: RENDER_SECONDS,
          signal,
          redact: (text) => hide(text.replaceAll(`${copy}/`, "").replaceAll(copy, "."), secrets()),
        });
        const name = "Kustomize's output";
        return { manifests: (await manifestsOf(decodeText(printed, name), name)).map(located) };
      }),
  };
}

function withoutOrigin(object: KubeObject): KubeObject {
  const rest = entriesAt(object, "metadata", "annotations").filter(([key]) => key !== ORIGIN);
  const metadata = {
    ...omit(object.metadata, ["annotations"]),
    ...(rest.length > 0 && { annotations: objectOf(rest) }),
  };
  return { ...object, metadata: { ...metadata, name: object.metadata.name } };
}
