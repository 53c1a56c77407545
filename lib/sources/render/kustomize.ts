import { writeFile } from "node:fs/promises";
import { basename, isAbsolute, join, sep } from "node:path";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, isObject, listAt, objectOf, omit, textAt, type Json, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { decodeText, type Manifest } from "../../manifest/parse";
import { refuseStandIn } from "../../manifest/stand-ins";
import { FetchError } from "../../model/error";
import { findProgram, inScratchFolder, run } from "../program";
import { documentsOf, manifestsOf, type Inputs } from "./inputs";
import { RENDER_SECONDS, type Recipe, type RenderOptions } from "./recipe";
import { hide, secretsInFile, textsIn } from "./redact";

const ORIGIN = "config.kubernetes.io/origin";

const NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const REMOTE = /^[a-z][a-z0-9+.-]*::?\/\/|^git::|^[\w.-]+@[\w.-]+:|^github\.com[:/]/i;

const RESOURCES = /^(resources|bases|components)$/iu;
const PLUGINS = /^(generators|transformers|validators)$/iu;
/** Keys that name files, in a kustomization or in the settings of a built-in plugin. Kustomize ignores their case. */
const FILES = /^(crds|configurations|patchesStrategicMerge|paths|path|files|envs|env|targetFilePath)$/iu;
/** Those of them whose files are a generator's data, and need not be YAML. */
const DATA = /^(files|envs|env)$/iu;
/** Keys that may hold YAML as text. */
const INLINE = /^(patch|patchesStrategicMerge|paths|jsonOp)$/iu;
/** Keys under which those are found. Elsewhere, `path` is the path of a field. */
const HOLDERS = /^(patches|patchesJson6902|replacements|openapi|configMapGenerator|secretGenerator)$/iu;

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
        // As under Flux, a file may lie anywhere in the repository. `addKustomization` has checked every path.
        const args = [
          basename(program) === "kubectl" ? "kustomize" : "build",
          "--load-restrictor=LoadRestrictionsNone",
        ];
        const printed = await run(program, [...args, "."], {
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

export async function kustomizationIn(inputs: Inputs, folder: string): Promise<string | undefined> {
  for (const path of NAMES.map((name) => join(folder, name)))
    if (inputs.files.has(path) || (await inputs.look(path))) return path;
  return undefined;
}

/** Adds all that a kustomization refers to, at any depth, and refuses what Kustomize would fetch from elsewhere. */
async function addKustomization(inputs: Inputs, top: string): Promise<{ file: string; content: JsonObject }> {
  const visited = new Set<string>();

  /** With `user`, the folder yields plugins' settings, whose paths start from that folder. */
  async function visit(folder: string, user?: string): Promise<{ file: string; content: JsonObject }> {
    const file = await kustomizationIn(inputs, folder);
    if (file === undefined) throw new FetchError(`There is no kustomization.yaml in ${folder}.`);
    const [content = {}] = documentsOf(await inputs.add(file), file);
    if (!isObject(content)) throw new FetchError(`${file} is not a kustomization.`);
    const key = JSON.stringify([folder, user]);
    if (visited.has(key)) return { file, content };
    visited.add(key);

    for (const [key, value] of Object.entries(content)) {
      if (/^helmChart/i.test(key))
        throw new FetchError(`${file} uses ${key}, which is not supported. Make the chart a source of its own.`);
      // An edit to a plugin's settings could make it load what was never checked here.
      if (user !== undefined && !/^(apiVersion|kind|metadata|resources)$/.test(key))
        throw new FetchError(`${file} lists transformers or generators, and so may have resources but no ${key}.`);
      if (!RESOURCES.test(key) && !PLUGINS.test(key)) continue;
      for (const reference of textsOf(value)) await follow(reference, folder, file, PLUGINS.test(key) ? folder : user);
    }
    await addFiles(content, folder, file);
    return { file, content };
  }

  async function follow(reference: string, folder: string, file: string, user?: string): Promise<void> {
    const path = isInline(reference, folder) ? undefined : pathOf(reference, folder, file);
    if (path !== undefined && (await inputs.look(path))?.isDirectory()) {
      await visit(path, user);
      return;
    }
    const bytes = path === undefined ? Buffer.from(reference) : await inputs.add(path);
    if (user === undefined) checkAliases(bytes, path ?? file);
    else for (const plugin of documentsOf(bytes, path ?? file)) await addPlugin(plugin, user, path ?? file);
  }

  async function addPlugin(plugin: Json, folder: string, file: string): Promise<void> {
    await addFiles(plugin, folder, file);
    for (const item of Array.isArray(plugin) ? plugin : listAt(plugin, "items")) await addPlugin(item, folder, file);
  }

  async function addFiles(holder: Json, folder: string, file: string): Promise<void> {
    for (const [key, value] of entriesAt(holder)) {
      if (HOLDERS.test(key)) for (const item of [value].flat()) await addFiles(item, folder, file);
      if (INLINE.test(key)) for (const inline of textsOf(value)) checkAliases(Buffer.from(inline), file);
      if (!FILES.test(key)) continue;
      const isPath = (text: string): boolean => text !== "" && (DATA.test(key) || !isInline(text, folder));
      for (const reference of textsOf(value).filter(isPath)) {
        const isKeyed = /^files$/iu.test(key) && !REMOTE.test(reference.split("=")[0] ?? "");
        const path = pathOf(isKeyed ? reference.replace(/^[^=]*=/, "") : reference, folder, file);
        const bytes = await inputs.add(path);
        if (!DATA.test(key)) checkAliases(bytes, path);
      }
    }
  }

  return visit(top);
}

/** Kustomize expands aliases without limit. Reading the YAML here first applies ours, and most has no alias to read. */
function checkAliases(bytes: Buffer, file: string): void {
  const text = decodeText(bytes, file);
  if (/(?<![\w&])&[^\s&]/.test(text) && /(?<![\w*])\*[^\s*"']/.test(text)) documentsOf(bytes, file);
}

function textsOf(value: Json): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** Kustomize also tries such a text as a path, so one that would then lead out of the copy counts as a path. */
function isInline(reference: string, folder: string): boolean {
  const leaves = isAbsolute(reference) || join(folder, reference).split(sep)[0] === "..";
  return !REMOTE.test(reference) && !leaves && /\n|^\s*\{/.test(reference);
}

function pathOf(reference: string, folder: string, file: string): string {
  if (REMOTE.test(reference)) {
    const address = reference.replace(/[^/]*@/, "").replace(/[?#][^]*/, "");
    throw new FetchError(
      `${file} refers to ${address}, but rendering has no network. Commit a copy: \`kustomize localize\` makes one.`,
    );
  }
  if (isAbsolute(reference)) throw new FetchError(`${file} refers to ${reference}. Use a relative path.`);
  return join(folder, reference);
}
