import { isAbsolute, join, relative, sep } from "node:path";
import { entriesAt, isObject, listAt, omit, textAt, type Json, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { decodeText } from "../../manifest/parse";
import { FetchError } from "../../model/error";
import { documentsOf, type Inputs } from "./inputs";
import { chartRecipe } from "./kustomize-charts";
import type { Recipe, RenderOptions } from "./recipe";
import { addRemoteFile, addRemoteResource, FETCHED, REMOTE } from "./remote-reference";
import { gathering, NO_REMOTES } from "./remotes";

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

/** What a kustomization comes to. */
interface Parts {
  file: string;
  content: JsonObject;
  /** The documents of each file that names others, as they were checked, with the path of a copy for each address. */
  checked: Map<string, Json[]>;
  /** Each of the `helmCharts`, with the kustomization that lists it. */
  charts: { file: string; recipe: Recipe }[];
}

export function printDocuments(documents: Json[]): string {
  return documents.map((document) => printJson(document)).join("\n---\n");
}

export async function kustomizationIn(inputs: Inputs, folder: string): Promise<string | undefined> {
  for (const path of NAMES.map((name) => join(folder, name)))
    if (inputs.files.has(path) || (await inputs.look(path))) return path;
  return undefined;
}

/** Adds all that a kustomization refers to, at any depth, and fetches what Kustomize would. */
export async function addKustomization(inputs: Inputs, top: string, options: RenderOptions): Promise<Parts> {
  const { remotes = NO_REMOTES } = options;
  const visited = new Set<string>();
  const checked: Parts["checked"] = new Map();
  const charts: Parts["charts"] = [];
  /** Where each inline text would lead as a path, which Kustomize also tries, and the file that has the text. */
  const inlined = new Map<string, string>();

  /** With `user`, the folder yields plugins' settings, whose paths start from that folder. */
  async function visit(folder: string, user?: string, above?: string): Promise<{ file: string; content: JsonObject }> {
    const file = await kustomizationIn(inputs, folder);
    if (file === undefined) throw new FetchError(`There is no kustomization.yaml in ${folder}.`);
    const [content = {}] = documentsOf(await inputs.add(file), file);
    if (!isObject(content)) throw new FetchError(`${file} is not a kustomization.`);
    const namespace = textAt(content, "namespace") || above;
    const key = JSON.stringify([folder, user, namespace]);
    if (visited.has(key)) return { file, content };
    visited.add(key);

    await gathering(
      [
        () => localise(content, folder),
        () => addParts(content, folder, file, user, namespace),
        () => addCharts(content, folder, file, namespace),
      ],
      (step) => step(),
    );
    checked.set(file, [omit(content, ["helmCharts", "helmGlobals"])]);
    return { file, content };
  }

  /** Changes `holder` in place. An address that is not allowed is taken out, so that the rest is still looked at. */
  async function localise(holder: Json, folder: string): Promise<void> {
    await gathering(entriesAt(holder), async ([key, value]) => {
      if (HOLDERS.test(key)) return gathering([value].flat(), (item) => localise(item, folder));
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
      });
    });
  }

  async function addCharts(content: JsonObject, folder: string, file: string, namespace?: string): Promise<void> {
    const isKnown = charts.some((chart) => chart.file === file);
    const holder = { file, content, namespace, pathOf: (reference: string) => pathOf(reference, folder, file) };
    await gathering(listAt(content, "helmCharts").filter(isObject), async (entry) => {
      if (options.renderer === "flux") throw new FetchError(`${file} uses helmCharts, which Flux does not build.`);
      if (!isKnown) charts.push({ file, recipe: await chartRecipe(inputs, entry, holder, options) });
      else if (!entry.namespace)
        throw new FetchError(
          `${file} is used in two namespaces, and has a chart that names none. That is not supported.`,
        );
    });
  }

  async function addParts(
    content: JsonObject,
    folder: string,
    file: string,
    user?: string,
    namespace?: string,
  ): Promise<void> {
    const references: [reference: string, user: string | undefined][] = [];
    for (const [key, value] of Object.entries(content)) {
      if (/^helmChart/i.test(key) && key !== "helmCharts")
        throw new FetchError(`${file} uses ${key}, which is not supported. Use helmCharts.`);
      // An edit to a plugin's settings could make it load what was never checked here.
      if (user !== undefined && !/^(apiVersion|kind|metadata|resources)$/.test(key))
        throw new FetchError(`${file} lists transformers or generators, and so may have resources but no ${key}.`);
      if (!RESOURCES.test(key) && !PLUGINS.test(key)) continue;
      const texts = textsOf(value).map((text) =>
        PLUGINS.test(key) && isInline(text, folder) ? printDocuments(documentsOf(Buffer.from(text), file)) : text,
      );
      if (PLUGINS.test(key)) content[key] = texts;
      for (const reference of texts) references.push([reference, PLUGINS.test(key) ? folder : user]);
    }
    await gathering(references, ([reference, its]) => follow(reference, folder, file, its, namespace));
    await addFiles(content, folder, file);
  }

  async function follow(
    reference: string,
    folder: string,
    file: string,
    user?: string,
    namespace?: string,
  ): Promise<void> {
    const path = isInline(reference, folder) ? undefined : pathOf(reference, folder, file);
    if (path === undefined) inlined.set(join(folder, reference).replace(/\/$/, ""), file);
    else if ((await inputs.look(path))?.isDirectory()) {
      await visit(path, user, namespace);
      return;
    }
    const bytes = path === undefined ? Buffer.from(reference) : await inputs.add(path);
    if (user === undefined) {
      checkAliases(bytes, path ?? file);
      return;
    }
    const plugins = documentsOf(bytes, path ?? file);
    for (const plugin of plugins) await addPlugin(plugin, user, path ?? file);
    if (path !== undefined && !checked.has(path)) checked.set(path, plugins);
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

  const own = await visit(top);
  for (const [path, file] of inlined)
    if (path === "." || [...inputs.files.keys()].some((each) => `${each}/`.startsWith(`${path}/`)))
      throw new FetchError(`${file} has an entry that reads both as YAML and as the path ${JSON.stringify(path)}.`);
  return { ...own, checked, charts };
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
