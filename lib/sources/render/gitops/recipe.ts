import { join } from "node:path";
import { refuseDuplicates, type Manifest } from "../../../manifest/parse";
import { FetchError } from "../../../model/error";
import { withoutRepeatedHooks } from "../../checks";
import { inScratchFolder } from "../../program";
import { Inputs } from "../inputs";
import { kustomizeRecipe } from "../kustomize";
import type { ClusterAccess, Recipe, Rendered, RenderOptions } from "../recipe";
import { NO_REMOTES } from "../remotes";
import { application } from "./argo/application";
import { applicationSet } from "./argo/application-set";
import { checkoutAround } from "./checkout";
import { helmRelease } from "./flux/helm-release";
import { ignoreRules } from "./flux/ignore";
import { kustomization, layKustomization } from "./flux/kustomization";
import { follow, type Controllers } from "./follow";
import { isOverlaid, type Tree } from "./tree";

const MOST_RENDERINGS = 2000;

const FLUX: Controllers = {
  "Kustomization.kustomize.toolkit.fluxcd.io": kustomization,
  "HelmRelease.helm.toolkit.fluxcd.io": helmRelease,
};
const ARGO: Controllers = {
  "ApplicationSet.argoproj.io": applicationSet,
  "Application.argoproj.io": application,
};

/** The folder is read as a Kustomization's would be. */
export async function fluxRecipe(inputs: Inputs, folder: string, options: RenderOptions): Promise<Recipe> {
  const excluded = (options.exclude ?? []).map((glob) => glob.replace(/^\.\//, "/"));
  const rules = ignoreRules(inputs, [{ folder, lines: excluded }]);
  await layKustomization(inputs, folder, {}, rules);
  const { manifests } = await (await kustomizeRecipe(inputs, folder, options)).render();
  return followingRecipe(inputs, folder, options, { manifests }, FLUX);
}

/** `own` is the folder as any other source would render it. */
export async function argoRecipe(inputs: Inputs, folder: string, options: RenderOptions, own: Recipe): Promise<Recipe> {
  const recipe = await followingRecipe(inputs, folder, options, await own.render(), ARGO);
  return { ...recipe, parameters: [own.parameters, recipe.parameters] };
}

/** Which files are read is known only by rendering, so all of that is done here, and they are added to `inputs`. */
async function followingRecipe(
  inputs: Inputs,
  folder: string,
  options: RenderOptions,
  first: Rendered,
  controllers: Controllers,
): Promise<Recipe> {
  // Most likely a wrong path, and it would orphan everything.
  if (first.manifests.length === 0) throw new FetchError(`There are no manifests in ${folder}.`);
  const { checkout, remotes = NO_REMOTES, namespace } = options;
  const roots: Manifest[] = withoutRepeatedHooks(first.manifests, namespace);
  refuseDuplicates(roots);
  const { top, refs } = checkout ? { top: ".", ...checkout } : await checkoutAround(inputs, folder, roots);
  const facts = new Set<string>();
  const readers: Inputs[] = [];
  const own: Tree = {
    open() {
      const reader = top === "." ? inputs.fresh() : new Inputs(join(inputs.root, top));
      readers.push(reader);
      return Promise.resolve(reader);
    },
    nameOf: (path) => join(top, path),
    revision() {
      // The result then changes with every commit, whatever its files.
      facts.add(`commit ${checkout?.commit}`);
      inputs.sought.add(".");
      return checkout?.commit;
    },
  };
  let renderings = 0;
  function spend(): void {
    if (++renderings > MOST_RENDERINGS)
      throw new FetchError("The source needs more renderings than the limit of 2,000. Split it into several.");
  }

  const outages: string[] = [];
  const cluster = options.cluster && notingOutages(options.cluster, outages);
  const { manifests, stillHolds } = await inScratchFolder((scratch) =>
    follow(roots, controllers, {
      options: { ...options, cluster },
      remotes,
      own,
      ownRefs: refs,
      scratch,
      spend,
      facts,
    }),
  ).finally(() => takeOver(inputs, readers, own));
  // It is no fault of any one object, and the last revision is the best that is known.
  if (outages.length > 0) throw new FetchError(`The cluster could not be read. ${outages[0]}`);

  const rendered = {
    manifests,
    trace: first.trace,
    stillHolds: async () => (await first.stillHolds?.()) !== false && (await stillHolds?.()) !== false,
  };
  return { parameters: [namespace ?? null, refs, [...facts].sort()], render: () => Promise.resolve(rendered) };
}

function notingOutages(cluster: ClusterAccess, outages: string[]): ClusterAccess {
  return {
    ...cluster,
    async get(path, accept) {
      const reply = await cluster.get(path, accept);
      if (reply.kind === "failure" && reply.code === null) outages.push(reply.message);
      return reply;
    },
  };
}

/** In the order of their paths, which does not depend on which rendering came first. */
function takeOver(inputs: Inputs, readers: Inputs[], { nameOf }: Tree): void {
  const files = readers.flatMap((reader) => [...reader.files]).filter(([, bytes]) => !isOverlaid(bytes));
  for (const [path, bytes] of files.sort(([a], [b]) => (a < b ? -1 : 1))) inputs.files.set(nameOf(path), bytes);
  for (const reader of readers) for (const folder of reader.folders) inputs.folders.add(folder);
}
