import { writeFile } from "node:fs/promises";
import { basename, isAbsolute, join, relative, sep } from "node:path";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, isObject, listAt, objectOf, omit, textAt, type Json, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { decodeText, type Manifest } from "../../manifest/parse";
import { refuseStandIn } from "../../manifest/stand-ins";
import { FetchError } from "../../model/error";
import { findProgram, inScratchFolder, run } from "../program";
import { documentsOf, manifestsOf, type Inputs } from "./inputs";
import { RENDER_SECONDS, type Recipe, type RenderOptions } from "./recipe";
import { addRemoteFile, addRemoteResource, FETCHED, REMOTE } from "./remote-reference";
import { gathering, NO_REMOTES, type Remotes } from "./remotes";
import { hide, secretsInFile, textsIn } from "./redact";

const ORIGIN = "config.kubernetes.io/origin";

const NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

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

export async function kustomizeRecipe(
  inputs: Inputs,
  folder: string,
  { signal, remotes = NO_REMOTES }: RenderOptions,
): Promise<Recipe> {
  const { file, content, localised } = await addKustomization(inputs, folder, remotes);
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
        for (const [path, local] of localised) await writeFile(join(copy, path), printJson(local));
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

/**
 * Adds all that a kustomization refers to, at any depth, and fetches what Kustomize would. `localised` has the
 * kustomizations that named an address, as they read with the path of its copy instead.
 */
async function addKustomization(
  inputs: Inputs,
  top: string,
  remotes: Remotes,
): Promise<{ file: string; content: JsonObject; localised: Map<string, JsonObject> }> {
  const visited = new Set<string>();
  const localised = new Map<string, JsonObject>();

  /** With `user`, the folder yields plugins' settings, whose paths start from that folder. */
  async function visit(folder: string, user?: string): Promise<{ file: string; content: JsonObject }> {
    const file = await kustomizationIn(inputs, folder);
    if (file === undefined) throw new FetchError(`There is no kustomization.yaml in ${folder}.`);
    const [content = {}] = documentsOf(await inputs.add(file), file);
    if (!isObject(content)) throw new FetchError(`${file} is not a kustomization.`);
    const key = JSON.stringify([folder, user]);
    if (visited.has(key)) return { file, content };
    visited.add(key);

    await gathering(
      [
        () => localise(content, folder, () => localised.set(file, content)),
        () => addParts(content, folder, file, user),
      ],
      (step) => step(),
    );
    return { file, content };
  }

  /** Changes `holder` in place. An address that is not allowed is taken out, so that the rest is still looked at. */
  async function localise(holder: Json, folder: string, onChange: () => void): Promise<void> {
    await gathering(entriesAt(holder), async ([key, value]) => {
      if (HOLDERS.test(key)) return gathering([value].flat(), (item) => localise(item, folder, onChange));
      const add = FILES.test(key) ? addRemoteFile : (RESOURCES.test(key) || PLUGINS.test(key)) && addRemoteResource;
      const split = (text: string): string[] =>
        (/^files$/iu.test(key) && /^([\w.-]+=)(.*)/s.exec(text)?.slice(1)) || ["", text];
      if (!add || !textsOf(value).some((text) => REMOTE.test(split(text)[1] ?? ""))) return;
      const items: Json[] = [];
      await gathering([value].flat(), async (item) => {
        const [name = "", address = ""] = typeof item === "string" ? split(item) : [];
        items.push(REMOTE.test(address) ? `${name}./${relative(folder, await add(inputs, remotes, address))}` : item);
      }).finally(() => {
        (holder as JsonObject)[key] = Array.isArray(value) ? items : (items[0] ?? "");
        onChange();
      });
    });
  }

  async function addParts(content: JsonObject, folder: string, file: string, user?: string): Promise<void> {
    const references: [reference: string, user: string | undefined][] = [];
    for (const [key, value] of Object.entries(content)) {
      if (/^helmChart/i.test(key))
        throw new FetchError(`${file} uses ${key}, which is not supported. Make the chart a source of its own.`);
      // An edit to a plugin's settings could make it load what was never checked here.
      if (user !== undefined && !/^(apiVersion|kind|metadata|resources)$/.test(key))
        throw new FetchError(`${file} lists transformers or generators, and so may have resources but no ${key}.`);
      if (!RESOURCES.test(key) && !PLUGINS.test(key)) continue;
      for (const reference of textsOf(value)) references.push([reference, PLUGINS.test(key) ? folder : user]);
    }
    await gathering(references, ([reference, its]) => follow(reference, folder, file, its));
    await addFiles(content, folder, file);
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

  return { ...(await visit(top)), localised };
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
    throw new FetchError(`${file} refers to ${address}, but a plugin's settings can name only files. Commit a copy.`);
  }
  if (isAbsolute(reference)) throw new FetchError(`${file} refers to ${reference}. Use a relative path.`);
  const path = join(folder, reference);
  // A base from elsewhere has no business with the files of the repository that uses it.
  if (folder.startsWith(`${FETCHED}/`) && !path.startsWith(`${FETCHED}/`))
    throw new FetchError(`${file} refers to ${reference}, which is outside its repository.`);
  return path;
}
