import { createHash } from "node:crypto";
import { realpath } from "node:fs/promises";
import { normalize, parse, relative, resolve } from "node:path";
import { FREE_ACCESS } from "../../config/fetch-access";
import type { Json } from "../../manifest/json";
import { canonicalJson, parseJson, printJson } from "../../manifest/json-text";
import { decodeText, ManifestError, type Manifest } from "../../manifest/parse";
import type { Renderer } from "../../model/records";
import { fitsPath } from "../../text/glob";
import { FetchError } from "../../model/error";
import { addressesAround } from "../git/enclosing";
import { Fetcher } from "../remotes/fetcher";
import { besideApplications } from "./gitops/argo/folder";
import { overridden } from "./gitops/argo/overrides";
import { argoRecipe, fluxRecipe } from "./gitops/recipe";
import { defaultRenderer } from "./gitops/suggest";
import { helmRecipe } from "./helm/recipe";
import { documentsOf, Inputs, isManifestFile, isVisible, manifestsOf } from "./inputs";
import { kustomizeRecipe } from "./kustomize";
import type { Recipe, Rendered, RenderOptions } from "./recipe";
import { FETCHED } from "./remote-reference";

export interface Rendering {
  renderer: Renderer;
  /** The same for the same files and settings. It can confirm a guess at a secret, so store only a keyed hash of it. */
  key: string;
  /** Reads no more from the source's folder. Each manifest's file is a path from the inputs' root. */
  render(): Promise<Rendered>;
}

/** Reads what rendering a folder takes. Throws a `FetchError` or a `ManifestError`, as does `render`. */
export async function prepareRendering(inputs: Inputs, folder: string, options: RenderOptions): Promise<Rendering> {
  if (!(await inputs.look(folder))?.isDirectory()) throw new FetchError(`There is no folder at ${folder}.`);
  const renderer = options.renderer ?? (await defaultRenderer(inputs, folder));
  const recipe = await recipeFor(renderer, inputs, folder, options);
  const parameters: Json = parseJson(
    printJson([renderer, normalize(`${options.path ?? folder}/.`), recipe.parameters]),
  );
  const hash = createHash("sha256").update(canonicalJson(parameters));
  for (const [path, bytes] of inputs.files) hash.update(`\0${relative(folder, path)}\0${bytes.length}\0`).update(bytes);

  async function render(): Promise<Rendered> {
    const rendered = await recipe.render();
    // Most likely a wrong path, and it would orphan everything. An empty List says that it is meant.
    const meant = (): boolean =>
      renderer !== "plain" || [...inputs.files].some(([path, bytes]) => documentsOf(bytes, path).length > 0);
    if (rendered.manifests.length === 0 && !meant()) throw new FetchError(`There are no manifests in ${folder}.`);
    return rendered;
  }
  return { renderer, key: hash.digest("hex"), render };
}

/** For a folder of the user's own, which may refer to any of their files, and to any address. Files are named from the working directory. */
export async function renderFolder(folder: string, options: RenderOptions = {}): Promise<Manifest[]> {
  const real = await realpath(folder).catch(() => {
    throw new FetchError(`There is no folder at ${folder}.`);
  });
  const { root } = parse(real);
  const fetcher = new Fetcher(FREE_ACCESS);
  const { manifests } = await fetcher
    .visit({ signal: options.signal }, async (remotes) => {
      remotes.aliases = await addressesAround(real);
      const rendering = await prepareRendering(new Inputs(root), relative(root, real) || ".", { remotes, ...options });
      return rendering.render();
    })
    .finally(() => fetcher.close());
  const named = (file: string): string => (file.startsWith(`${FETCHED}/`) ? file : relative(".", resolve(root, file)));
  return manifests.map((manifest) => ({
    ...manifest,
    origin: { ...manifest.origin, file: named(manifest.origin.file ?? "") },
  }));
}

async function recipeFor(renderer: Renderer, inputs: Inputs, folder: string, options: RenderOptions): Promise<Recipe> {
  if (renderer === "argocd") {
    const inner = await defaultRenderer(inputs, folder);
    const beside = inner === "plain" ? await besideApplications(inputs, folder) : [];
    const exclude = [...(options.exclude ?? []), ...beside];
    const own = await recipeFor(inner, inputs, folder, { ...options, exclude, isRelease: false });
    return argoRecipe(inputs, folder, options, own);
  }
  if (options.helm && renderer !== "helm")
    throw new FetchError(`There are helm settings, but ${folder} is not rendered as a chart.`);
  if (renderer === "flux") return fluxRecipe(inputs, folder, options);
  if (renderer === "plain") return plainRecipe(inputs, folder, options);
  if (options.exclude?.length)
    throw new FetchError(`\`exclude\` is for plain manifests, but ${folder} is rendered by ${renderer}.`);
  const recipe = renderer === "helm" ? helmRecipe : kustomizeRecipe;
  return recipe(inputs, folder, await overridden(inputs, folder, renderer, options));
}

async function plainRecipe(inputs: Inputs, folder: string, { exclude }: RenderOptions): Promise<Recipe> {
  const enters = (name: string, path: string): boolean =>
    isVisible(name) && !isExcluded(exclude ?? [], relative(folder, path));
  await inputs.addAll(folder, enters, isManifestFile);
  const nested = [...inputs.files.keys()].find((path) => /(^|\/)(Chart\.yaml|kustomization\.ya?ml)$/.test(path));
  if (nested !== undefined) {
    const advice = `Point \`path\` at the one chart or overlay to render${exclude ? ", or add its folder to `exclude`" : ""}.`;
    throw new FetchError(`The folder is read as plain manifests, but it holds ${nested}. ${advice}`);
  }
  async function render(): Promise<Rendered> {
    const parsed: Manifest[][] = [];
    for (const [path, bytes] of inputs.files) {
      try {
        parsed.push(await manifestsOf(decodeText(bytes, path), path));
      } catch (error) {
        if (!exclude || !(error instanceof ManifestError)) throw error;
        const advice = `If ${relative(folder, path)} is not a manifest, add it to the source's \`exclude\`.`;
        throw new FetchError(`${error.message} ${advice}`);
      }
    }
    return { manifests: parsed.flat() };
  }
  return { parameters: null, render };
}

/**
 * Whether a file or folder is left out, by its path from the source's folder. As in .gitignore, a glob with no slash
 * fits a name at any depth, `*` stays within a name, and `**` is any number of folders.
 */
export function isExcluded(globs: readonly string[], path: string): boolean {
  const names = path.split("/");
  return globs.some((glob) => {
    const parts = glob.split("/").filter((part) => part !== "" && part !== ".");
    return fitsPath(/\/./.test(glob) ? parts : ["**", ...parts], names);
  });
}
